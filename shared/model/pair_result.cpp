#include "model/pair_result.hpp"

#include <algorithm>

#include "base/json.hpp"

namespace ibguard {

IBGUARD_DEFINE_JSON(Speed, gbps, round_trip_us);
IBGUARD_DEFINE_JSON(Transfer, outcome, detail, speed);

bool PairResult::any_passed() const { return std::ranges::any_of(rails, &RailResult::passed); }
bool PairResult::any_failed() const { return std::ranges::any_of(rails, &RailResult::failed); }

bool PairResult::conclusive() const {
  return std::ranges::any_of(
      rails, [](const RailResult& rail) { return rail.transfer.outcome != Outcome::inconclusive; });
}

std::string PairResult::why_inconclusive() const {
  for (const size_t side : {0U, 1U}) {
    if (ends[side].absence != Absence::none) return request.nodes[side] + ": " + ends[side].reason;
  }
  return rails.empty() ? no_shared_rail : rails.front().transfer.detail;
}

}  // namespace ibguard

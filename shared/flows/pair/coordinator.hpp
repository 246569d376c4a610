#pragma once

#include <functional>
#include <string>
#include <vector>

#include "flows/pair/end_session.hpp"
#include "model/config.hpp"
#include "model/pair_result.hpp"

namespace ibguard::flows {

struct EndCall {
  size_t end;  // 2 x the pair's index, plus 0 or 1; the same in every step
  std::string node;
  Json body;
};

// Takes one step on all these ends at once, and gives their replies in order. ETIMEDOUT means that
// the node itself was silent.
using Exchange =
    std::function<std::vector<Result<Json>>(PairStep step, const std::vector<EndCall>& calls)>;

// Leads both ends of each pair through the steps. A patient failure stands only if both ends are
// still there afterwards with their ports up, since a peer that is gone looks like a cut path.
std::vector<PairResult> coordinate(const std::vector<PairRequest>& requests,
                                   const Config::Pair& settings, const Exchange& exchange);

// How long an end may take over a step.
Duration time_for(PairStep step);

}  // namespace ibguard::flows

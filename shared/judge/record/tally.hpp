#pragma once

#include <functional>
#include <map>
#include <string>

#include "model/report.hpp"
#include "model/run_summary.hpp"

namespace ibguard::judge {

inline constexpr size_t kReportRows = 20;

// Sums runs into a report in bounded memory. Only a run's time after `since` counts.
class Tally {
 public:
  Tally(UnixTime since, UnixTime until);

  void add(const RunSummary& run);
  Report finish(const std::function<std::string(std::uint32_t uid)>& user_name) const;

 private:
  struct Sum {
    std::uint64_t runs = 0;
    double node_hours = 0;
    std::map<std::string, double, std::less<>> by_cause;
  };
  using Sums = std::map<std::string, Sum, std::less<>>;

  static void add_fallback(Sums& sums, std::string_view name, std::string_view cause,
                           double node_hours);
  static std::vector<Fallbacks> worst_of(const Sums& sums);

  Report report_;
  Sums users_;
  Sums programs_;
};

}  // namespace ibguard::judge

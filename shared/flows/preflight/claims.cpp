#include "flows/preflight/claims.hpp"

#include <memory>
#include <mutex>
#include <unordered_set>

#include "flows/daemon_calls.hpp"

namespace ibguard::flows {
namespace {

constexpr const char* kClaimRoute = "claim-message";

class RecentClaims {
 public:
  bool claim(uid_t user, const std::string& key) {
    constexpr size_t kGenerationSize = 1 << 14;
    const size_t hash = std::hash<std::string>{}(fmt::format("{} {}", user, key));
    const std::lock_guard lock(mutex_);
    if (newer_.size() >= kGenerationSize) older_ = std::exchange(newer_, {});
    return !older_.contains(hash) && newer_.insert(hash).second;
  }

 private:
  std::mutex mutex_;
  std::unordered_set<size_t> newer_;
  std::unordered_set<size_t> older_;
};

}  // namespace

Result<bool> claim_message(const Site& site, const std::string& key, Deadline deadline) {
  return ask_controller(site, kClaimRoute, key, deadline).and_then(json_as<bool>);
}

void add_claim_routes(wire::Routes& routes) {
  const auto claims = std::make_shared<RecentClaims>();
  routes[kClaimRoute] =
      wire::answering(wire::Access::any_user, [claims](wire::Request& request) -> Result<Json> {
        return claims->claim(request.uid, IBGUARD_TRY(json_as<std::string>(request.body)));
      });
}

}  // namespace ibguard::flows

#include "flows/pair/responder.hpp"

#include <thread>

#include "flows/check/node_check.hpp"
#include "flows/pair/end_session.hpp"

namespace ibguard::flows {
namespace {

// Several times what a node is asked when the whole fabric fails at once. It also bounds the
// threads that a hung driver can hold.
constexpr long kMaxSessions = 256;

// Checks that overlap share each device's one open.
class SharedDevices {
 public:
  Result<std::shared_ptr<verbs::Devices>> borrow() {
    const std::scoped_lock lock(mutex_);
    // Each session holds two references.
    if (current_.use_count() >= 2 * kMaxSessions) return fail("too many pair checks at once");
    auto devices = current_.lock();
    if (!devices) current_ = devices = std::make_shared<verbs::Devices>();
    return devices;
  }

 private:
  std::mutex mutex_;
  std::weak_ptr<verbs::Devices> current_;
};

}  // namespace

void add_pair_routes(wire::Routes& routes, const Site& this_site) {
  const auto site = std::make_shared<const Site>(this_site);
  const auto shared = std::make_shared<SharedDevices>();
  for (const PairStep step :
       {PairStep::offer, PairStep::connect, PairStep::drive, PairStep::confirm}) {
    const auto handle = [site, shared, step](wire::Request& request, wire::Respond respond) {
      if (!request.session.has_value()) {
        if (site->config_error) return respond(tl::unexpected(*site->config_error));
        auto devices = shared->borrow();
        if (!devices) return respond(tl::unexpected(devices.error()));
        request.session =
            std::make_shared<EndSession>(std::move(*devices), read_compute_ports(*site));
      }
      // A failing test waits for seconds, which the server's few workers must not.
      std::thread([session = std::any_cast<std::shared_ptr<EndSession>>(request.session), step,
                   body = std::move(request.body), respond = std::move(respond)] {
        respond(session->answer(step, body));
      }).detach();
    };
    routes.emplace(name_of(step), wire::Route{wire::Access::privileged, handle});
  }
}

}  // namespace ibguard::flows

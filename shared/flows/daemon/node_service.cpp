#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "flows/check/node_check.hpp"
#include "flows/daemon/daemon.hpp"
#include "flows/daemon/services.hpp"
#include "flows/doctor/doctor.hpp"
#include "flows/pair/responder.hpp"
#include "flows/spool.hpp"
#include "model/action.hpp"
#include "os/file.hpp"
#include "os/paths.hpp"
#include "os/threads.hpp"
#include "verbs/devices.hpp"

namespace ibguard::flows {
namespace {

constexpr size_t kNodeWorkers = 16;
constexpr Duration kOwnSurveyTimeout = 5s;
constexpr Duration kLongestSpoolPause = 15s;

Result<Json> survey_this_node(wire::Request& /*request*/) {
  const Site site = load_site();
  if (site.config_error) return tl::unexpected(*site.config_error);
  NodeCheck node = check_node(site, {.deadline = Deadline::in(kOwnSurveyTimeout),
                                     .devices = std::make_shared<verbs::Devices>(),
                                     .keep_history = false});
  return Json(NodeSurvey{node.expects_rdma, std::move(node.ports), std::move(node.findings)});
}

// Sleeps in the kernel for as long as the spool is empty.
void deliver_spool_for_ever(const os::Fd& arrivals) {
  std::array<char, 4096> events;
  do {
    for (Duration pause = 1s; !flush_spool(load_site(), Deadline::in(60s));
         pause = std::min(pause * 2, kLongestSpoolPause)) {
      std::this_thread::sleep_for(pause);
    }
  } while (TEMP_FAILURE_RETRY(::read(arrivals.get(), events.data(), events.size())) > 0);
}

}  // namespace

Status serve_node(const Site& site) {
  IBGUARD_TRY(os::make_directories(paths::kSpoolDir, 0700));
  os::Fd arrivals(::inotify_init1(IN_CLOEXEC));
  if (::inotify_add_watch(arrivals.get(), paths::kSpoolDir, IN_MOVED_TO) < 0) {
    return fail_errno(errno, "cannot watch {}", paths::kSpoolDir);
  }
  os::start_detached([arrivals = std::move(arrivals)] { deliver_spool_for_ever(arrivals); });

  wire::Routes routes;
  add_pair_routes(routes, site);
  add_node_wiring_routes(routes);
  routes["node.survey"] = wire::answering(wire::Access::privileged, survey_this_node);
  return serve_routes(site, site.config.daemons.node_port, kNodeWorkers, std::move(routes));
}

}  // namespace ibguard::flows

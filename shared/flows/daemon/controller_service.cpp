#include "flows/act/actor.hpp"
#include "flows/check/baseline_service.hpp"
#include "flows/daemon/daemon.hpp"
#include "flows/daemon/services.hpp"
#include "flows/doctor/doctor.hpp"
#include "flows/preflight/claims.hpp"
#include "flows/record/record_service.hpp"
#include "os/file.hpp"
#include "os/paths.hpp"

namespace ibguard::flows {
namespace {

constexpr size_t kControllerWorkers = 32;

}  // namespace

Status serve_controller(const Site& site) {
  IBGUARD_TRY(os::make_directories(paths::kDatabaseDir, 0700));
  // Two actors would race each other.
  const os::Fd only_one =
      IBGUARD_TRY(os::lock_file(std::string(paths::kDatabaseDir) + "/lock", Deadline::in(2s))
                      .map_error([](Error error) {
                        if (error.errno_value == ETIMEDOUT)
                          error.message = "another ibguardctld is running";
                        return error;
                      }));
  store::Database database = IBGUARD_TRY(store::Database::open(paths::kDatabase));
  const auto records = IBGUARD_TRY(RecordService::start(site, paths::kDatabase));
  Actor actor(database);

  wire::Routes routes;
  actor.add_routes(routes);
  add_baseline_routes(routes, database);
  add_claim_routes(routes);
  add_controller_wiring_routes(routes);
  records->add_routes(routes);
  return serve_routes(site, site.config.daemons.controller_port, kControllerWorkers,
                      std::move(routes));
}

}  // namespace ibguard::flows

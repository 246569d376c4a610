#include "flows/daemon/daemon.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

#include "build_info.hpp"
#include "os/file.hpp"
#include "os/identity.hpp"
#include "os/log.hpp"
#include "wire/server.hpp"

namespace ibguard::flows {
namespace {

Status leave_root(const Site& site, const std::string& own_directory) {
  const uid_t slurm_uid = site.trust().slurm_uid;
  if (::geteuid() == slurm_uid) return {};
  if (::geteuid() != 0) return fail("must be started as root or as {}", site.slurm.slurm_user);

  IBGUARD_TRY(os::make_directories(own_directory, 0700));
  if (::lchown(own_directory.c_str(), slurm_uid, static_cast<gid_t>(-1)) != 0) {
    return fail_errno(errno, "cannot give {} to {}", own_directory, site.slurm.slurm_user);
  }
  const rlimit unlimited{RLIM_INFINITY, RLIM_INFINITY};
  ::setrlimit(RLIMIT_MEMLOCK, &unlimited);
  return os::become_user(slurm_uid);
}

Status start_and_serve(const std::string& own_directory,
                       const std::function<Status(const Site&)>& serve) {
  // Without it we would not know whom to trust.
  IBGUARD_TRY(slurm::read_site_conf());
  const Site site = load_site();
  if (site.config_error) log::error("{}", site.config_error->message);
  IBGUARD_TRY(leave_root(site, own_directory));
  return serve(site);
}

}  // namespace

void run_daemon(const char* name, std::span<char*> arguments, const std::string& own_directory,
                const std::function<Status(const Site&)>& serve) {
  if (arguments.size() > 1) {
    const std::string_view argument = arguments[1];
    fmt::print("{} {}\n", name, build::kVersion);
    if (argument == "--version") std::exit(0);
    fmt::print("It takes no options, runs in the foreground and logs to syslog.\n");
    std::exit(argument == "--help" || argument == "-h" ? 0 : 2);
  }
  log::start(name);
  std::signal(SIGPIPE, SIG_IGN);
  const std::string cause = start_and_serve(own_directory, serve).error().message;
  log::error("{}", cause);
  fmt::print(stderr, "{}: {}\n", name, cause);
  std::_Exit(1);
}

Status serve_routes(const Site& site, std::uint16_t port, size_t workers, wire::Routes routes) {
  const auto server =
      IBGUARD_TRY(wire::Server::listen({site.trust(), port, workers}, std::move(routes)));
  log::info("version {} listening on port {}", build::kVersion, port);
  server->run();
  log::info("stopping");
  std::_Exit(0);
}

}  // namespace ibguard::flows

#pragma once

#include <functional>
#include <span>
#include <string>

#include "flows/site.hpp"
#include "wire/routes.hpp"

namespace ibguard::flows {

// What both daemons do around `serve`: answer --help and --version, start the log, and if started
// as root, make `own_directory` and become SlurmUser.
[[noreturn]] void run_daemon(const char* name, std::span<char*> arguments,
                             const std::string& own_directory,
                             const std::function<Status(const Site&)>& serve);

// Until SIGTERM, and then ends the process: all that matters is on disk at every moment.
Status serve_routes(const Site& site, std::uint16_t port, size_t workers, wire::Routes routes);

}  // namespace ibguard::flows

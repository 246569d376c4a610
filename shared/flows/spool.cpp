#include "flows/spool.hpp"

#include <unistd.h>

#include "flows/daemon_calls.hpp"
#include "os/file.hpp"
#include "os/log.hpp"
#include "os/paths.hpp"

namespace ibguard::flows {
namespace {

// The folder belongs to SlurmUser alone, so that ibguardd can empty it and users cannot read it.
Status write_to_spool(const Site& site, std::string_view type, const Json& body) {
  IBGUARD_TRY(os::make_directories(paths::kSpoolDir, 0700));
  if (::lchown(paths::kSpoolDir, site.trust().slurm_uid, static_cast<gid_t>(-1)) != 0) {
    log::warning("ibguardd may be unable to read {}", paths::kSpoolDir);
  }
  const auto now = std::chrono::system_clock::now().time_since_epoch().count();
  return os::replace_file(fmt::format("{}/{:020}-{}.json", paths::kSpoolDir, now, ::getpid()),
                          dump_json({{"type", type}, {"body", body}}), 0644,
                          os::Durability::on_disk);
}

Status deliver_spooled(const Site& site, const std::string& path, Deadline deadline) {
  const auto text = os::read_file(path);
  if (!text && text.error().errno_value == ENOENT) return {};  // another process delivered it
  auto message = text.and_then(parse_json);
  if (!message || !message->is_object() || !(*message)["type"].is_string()) {
    log::error("{} is damaged; keeping it as .bad", path);
    std::rename(path.c_str(), (path + ".bad").c_str());
    return {};
  }
  IBGUARD_TRY(ask_controller(site, (*message)["type"].get<std::string>(),
                             std::move((*message)["body"]), deadline));
  ::unlink(path.c_str());
  return {};
}

}  // namespace

Status tell_controller(const Site& site, std::string_view type, const Json& body,
                       Deadline deadline) {
  const auto reply = ask_controller(site, type, body, deadline);
  if (reply) return {};
  log::warning("{}; spooling {}", reply.error().message, type);
  return write_to_spool(site, type, body);
}

Status flush_spool(const Site& site, Deadline deadline) {
  const auto names = os::list_directory(paths::kSpoolDir);
  if (!names && names.error().errno_value == ENOENT) return {};
  Status status;
  for (const std::string& name : IBGUARD_TRY(Result<std::vector<std::string>>(names))) {
    if (!name.ends_with(".json")) continue;
    Status delivered =
        deliver_spooled(site, fmt::format("{}/{}", paths::kSpoolDir, name), deadline);
    if (delivered) continue;
    status = std::move(delivered);
    // A message that the daemon rejects must not hold up the others.
    if (status.error().errno_value != EREMOTE) break;
  }
  return status;
}

}  // namespace ibguard::flows

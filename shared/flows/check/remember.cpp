#include "flows/check/remember.hpp"

#include "flows/check/baseline_service.hpp"
#include "flows/daemon_calls.hpp"
#include "flows/spool.hpp"
#include "judge/node/memory.hpp"
#include "judge/node/roles.hpp"
#include "os/log.hpp"

namespace ibguard::flows {
namespace {

constexpr Duration kBaselineCallTimeout = 2s;
// Outlasts another check's calls to ibguardctld, so that its answer serves us too.
constexpr Duration kStateLockTimeout = 5s;
constexpr UnixTime kFetchRetrySeconds = 120;

NodeMemory advanced(const Site& site, NodeMemory memory, NodeSnapshot& snapshot) {
  judge::assign_roles(profile_of(site.config, site.node), memory.baseline, snapshot);
  memory.history =
      judge::advance_history(judge::at_boot(std::move(memory.history), snapshot.boot_id), snapshot);
  memory.baseline = judge::advance_baseline(memory, snapshot, site.config.check);
  return memory;
}

bool should_fetch(const NodeCheckOptions& options, const NodeMemory& memory, UnixTime now) {
  if (!options.sync_baseline || options.accept) return false;
  const bool provisional = memory.baseline && memory.baseline->provisional;
  if (!options.keep_history) return provisional || !memory.baseline;
  return (provisional || !memory.history.baseline_fetched) &&
         std::abs(now - memory.history.fetch_failed) >= kFetchRetrySeconds;
}

Status fetch_baseline(const Site& site, const NodeCheckOptions& options, NodeMemory& memory) {
  const Json request = {{"node", site.node},
                        {"baseline", options.keep_history ? memory.baseline : std::nullopt}};
  Json reply = IBGUARD_TRY(ask_controller(site, kExchangeBaseline, request,
                                          options.deadline.within(kBaselineCallTimeout)));
  const auto kept = IBGUARD_TRY(json_as<std::optional<Baseline>>(reply["baseline"]));
  memory.history.like_nodes = IBGUARD_TRY(json_as<std::optional<Outfit>>(reply["like_nodes"]));
  memory.history.baseline_fetched = true;
  if (kept) memory.baseline = kept;
  return {};
}

void publish_baseline(const Site& site, const Baseline& baseline, Deadline deadline) {
  const Status told =
      tell_controller(site, kExchangeBaseline, {{"node", site.node}, {"baseline", baseline}},
                      deadline.within(kBaselineCallTimeout));
  if (!told) log::warning("{}", told.error().message);
}

NodeMemory synchronised(const Site& site, const NodeCheckOptions& options, const NodeMemory& stored,
                        NodeSnapshot& snapshot) {
  NodeMemory memory = advanced(site, stored, snapshot);
  std::optional<Baseline> published = stored.baseline;
  if (options.accept) {
    judge::assign_roles(profile_of(site.config, site.node), std::nullopt, snapshot);
    memory = judge::accept_hardware(std::move(memory), snapshot);
  }
  if (should_fetch(options, memory, snapshot.time())) {
    if (const Status fetched = fetch_baseline(site, options, memory)) {
      published = memory.baseline;
      judge::assign_roles(profile_of(site.config, site.node), memory.baseline, snapshot);
      memory.baseline = judge::advance_baseline(memory, snapshot, site.config.check);
    } else {
      log::warning("cannot fetch the baseline: {}", fetched.error().message);
      memory.history.fetch_failed = snapshot.time();
    }
  }
  if (options.sync_baseline && options.keep_history && memory.baseline != published &&
      !memory.baseline->provisional) {
    publish_baseline(site, *memory.baseline, options.deadline);
  }
  return memory;
}

}  // namespace

node::StateFolder state_folder(const std::string& path) {
  if (path.empty()) return node::StateFolder({});
  if (path != paths::kStateDir) return node::StateFolder({path});
  // A node whose root is read-only or full still remembers until it boots.
  return node::StateFolder({path, std::string(paths::kRunDir) + "/state"});
}

Remembered remember(const Site& site, const NodeCheckOptions& options,
                    node::StateFolder::Loaded stored, NodeSnapshot& snapshot) {
  if (!options.keep_history || options.state_dir.empty()) {
    return {synchronised(site, options, stored.memory, snapshot), stored.damage};
  }
  // The usual case takes no lock and writes nothing.
  NodeMemory memory = advanced(site, stored.memory, snapshot);
  if (memory == stored.memory && !stored.damage && !options.accept &&
      !should_fetch(options, memory, snapshot.time())) {
    return {std::move(memory)};
  }

  const node::StateFolder folder = state_folder(options.state_dir);
  const auto lock = folder.lock(options.deadline.within(kStateLockTimeout));
  if (!lock) return {std::move(memory), lock.error()};
  stored = folder.load();
  memory = synchronised(site, options, stored.memory, snapshot);
  const Status saved = folder.save(memory, stored);
  if (!saved) return {std::move(memory), saved.error()};
  return {std::move(memory), options.accept ? std::nullopt : stored.damage};
}

}  // namespace ibguard::flows

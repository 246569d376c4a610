#include "flows/check/record_node.hpp"

#include <mutex>
#include <set>

#include "flows/check/node_check.hpp"
#include "node/recording.hpp"

namespace ibguard::flows {

Status record_node(const Site& site, const std::string& sysroot, const std::string& destination) {
  struct Reads {
    std::mutex mutex;
    std::set<std::string> paths = {"/sys/class/net"};
  };
  const auto reads = std::make_shared<Reads>();

  // The recording may be judged under any profile, so read as the most demanding one would.
  Site demanding = site;
  demanding.config.nodes = {{.ipoib = true}};
  for (const auto layer : {LinkLayer::infiniband, LinkLayer::ethernet, LinkLayer::unknown}) {
    demanding.config.nodes[0].link_layer = layer;
    const NodeCheck check = check_node(demanding, {.deadline = Deadline::in(site.config.deadline),
                                                   .keep_history = false,
                                                   .sync_baseline = false,
                                                   .sysroot = sysroot,
                                                   .state_dir = "",
                                                   .on_read = [reads](const std::string& path) {
                                                     const std::lock_guard lock(reads->mutex);
                                                     reads->paths.insert(path);
                                                   }});
    if (!check.was_read()) return fail("{}", check.findings.at(0).found);
  }
  return node::record_paths(sysroot, reads->paths, destination);
}

}  // namespace ibguard::flows

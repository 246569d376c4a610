#include "node_options.hpp"

#include <unistd.h>

#include "os/file.hpp"
#include "output.hpp"
#include "render/ports.hpp"
#include "verbs/devices.hpp"

namespace ibguard::cli {

std::vector<Option> NodeOptions::options() {
  return {{"--config", "Read this config file, not the site's", &config, "FILE"},
          {"--state", "Keep the baseline and history in this folder", &state, "DIR"},
          {"--sysroot", "Judge a recording made by `ibguard snapshot`", &sysroot, "DIR"},
          {"--node", "Use the profile of this node; for a recording", &node, "NAME"}};
}

Result<flows::Site> NodeOptions::site() const {
  if (node && !sysroot) return fail("--node needs --sysroot: a live node has its own name");
  if (sysroot && (sysroot->empty() || !os::open_file(*sysroot + "/sys", O_PATH | O_DIRECTORY))) {
    return fail("'{}' is not a recording: it has no folder sys", *sysroot);
  }
  flows::Site loaded = flows::load_site(config);
  if (loaded.config_error) return tl::unexpected(*loaded.config_error);
  loaded.node = node.value_or(loaded.node);
  return loaded;
}

flows::NodeCheckOptions NodeOptions::for_check(const flows::Site& site) const {
  const bool owns_state = !sysroot && !state && ::geteuid() == 0;
  return {.deadline = Deadline::in(site.config.deadline),
          .devices = sysroot ? nullptr : std::make_shared<verbs::Devices>(),
          .keep_history = state || owns_state,
          .sync_baseline = owns_state,
          .scan_pci_bus = true,
          .sysroot = sysroot.value_or(""),
          .state_dir = state.value_or(sysroot ? "" : paths::kStateDir)};
}

int report_node(const flows::Site& site, const flows::NodeCheck& check, bool json) {
  if (json) {
    return report_as_json(check.findings, {{"node", site.node}, {"ports", check.snapshot.ports}});
  }
  return report_as_text(check.findings,
                        check.was_read() ? render::port_table(check.snapshot.ports) : "");
}

}  // namespace ibguard::cli

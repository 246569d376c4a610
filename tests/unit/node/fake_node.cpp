#include "fake_node.hpp"

#include <filesystem>

#include "config/config_file.hpp"

namespace ibguard::test {
namespace {

namespace fs = std::filesystem;

std::string bridge_of(const Card& card) {
  return fmt::format("sys/devices/pci0000:00/0000:00:{:02x}.0", card.slot);
}
std::string function_of(const Card& card) { return bridge_of(card) + "/" + card.address(); }

void make_link(const fs::path& link, const fs::path& target) {
  fs::create_directories(link.parent_path());
  fs::remove(link);
  fs::create_symlink(target.lexically_relative(link.parent_path()), link);
}

}  // namespace

std::string Card::address() const { return fmt::format("0000:{:02x}:00.{}", slot, function); }

FakeNode::FakeNode() {
  site.node = "n1";
  fs::create_directories(root / "dev");
  write("sys/class/infiniband_verbs/abi_version", "6");
  reboot();
}

void FakeNode::add_to_bus(const Card& card, const std::string& pci_class) {
  const std::string function = function_of(card);
  write(function + "/class", pci_class);
  write(function + "/vendor", "0x15b3");
  for (const std::string& link :
       {function + "/current", function + "/max", bridge_of(card) + "/max"}) {
    write(link + "_link_speed", "16.0 GT/s PCIe");
    write(link + "_link_width", "16");
  }
  make_link(root / ("sys/bus/pci/devices/" + card.address()), root / function);
  fs::remove(root / (function + "/driver"));
  if (card.driver.empty()) return;
  make_link(root / (function + "/driver"), root / ("sys/bus/pci/drivers/" + card.driver));
}

void FakeNode::add(const Card& card) {
  add_to_bus(card, card.layer == "InfiniBand" ? "0x020700" : "0x020000");
  const std::string device = function_of(card) + "/infiniband/" + card.name;
  write(device + "/node_guid", fmt::format("0c42:a103:00{:02x}:000{}", card.slot, card.function));
  write(device + "/board_id", card.model);
  write(device + "/fw_ver", "20.31.2354");
  write(device + "/node_type", "1: CA");
  fs::remove(root / (device + "/device"));
  fs::create_symlink("../../../" + card.address(), root / (device + "/device"));
  make_link(root / ("sys/class/infiniband/" + card.name), root / device);

  const std::string uverbs = fmt::format("uverbs{}", card.slot - 1 + 100 * card.function);
  write("sys/class/infiniband_verbs/" + uverbs + "/ibdev", card.name);
  write("dev/infiniband/" + uverbs, "");
  fs::permissions(root / ("dev/infiniband/" + uverbs), static_cast<fs::perms>(0666));

  for (int port = 1; port <= card.ports; ++port) {
    const std::vector<std::pair<std::string, std::string>> files = {
        {"state", "4: ACTIVE"},
        {"phys_state", "5: LinkUp"},
        {"link_layer", card.layer},
        {"rate", card.rate},
        {"lid", card.layer == "InfiniBand" ? "0x1a" : "0x0"},
        {"gids/0", "fe80:0000:0000:0000:0c42:a103:0001:0001"},
        {"pkeys/0", "0xffff"},
        {"counters/link_downed", "0"},
        {"counters/symbol_error", "0"},
        {"counters/port_rcv_errors", "0"}};
    for (const auto& [file, text] : files) set(card.name, file, text, port);
  }
}

void FakeNode::add_eight() {
  for (int i = 0; i < 8; ++i) add({.name = fmt::format("mlx5_{}", i), .slot = i + 1});
}

void FakeNode::remove(const std::string& device) {
  const fs::path link = root / ("sys/class/infiniband/" + device);
  const fs::path function = fs::canonical(link / "device");
  erase("sys/bus/pci/devices/" + function.filename().string());
  fs::remove_all(function);
  fs::remove(link);
}

void FakeNode::rename(const std::string& from, const std::string& to) {
  const fs::path folder = root / "sys/class/infiniband";
  const int slot = std::stoi(
      fs::canonical(folder / from / "device").filename().string().substr(5, 2), nullptr, 16);
  fs::rename(folder / from, folder / to);
  write(fmt::format("sys/class/infiniband_verbs/uverbs{}/ibdev", slot - 1), to);
}

void FakeNode::reboot(int uptime_seconds) {
  write("proc/sys/kernel/random/boot_id", fmt::format("boot-{}", ++boots_));
  write("proc/uptime", fmt::format("{}.00 1.00", uptime_seconds));
}

void FakeNode::write(const std::string& path, const std::string& text) {
  root.write(path, text + "\n");
}

void FakeNode::erase(const std::string& path) { fs::remove_all(root / path); }

void FakeNode::set_device(const std::string& device, const std::string& file,
                          const std::string& text) {
  write(fmt::format("sys/class/infiniband/{}/{}", device, file), text);
}

void FakeNode::set(const std::string& device, const std::string& file, const std::string& text,
                   int port) {
  set_device(device, fmt::format("ports/{}/{}", port, file), text);
}

void FakeNode::unset(const std::string& device, const std::string& file, int port) {
  erase(fmt::format("sys/class/infiniband/{}/ports/{}/{}", device, port, file));
}

void FakeNode::take_down(const std::string& device, const std::string& phys_state, int port) {
  set(device, "state", "1: DOWN", port);
  set(device, "phys_state", phys_state, port);
  set(device, "rate", "10 Gb/sec (4X SDR)", port);
}

void FakeNode::never_cabled(const std::string& device, int port) {
  take_down(device, "3: Disabled", port);
  set(device, "lid", "0xffff", port);
}

void FakeNode::set_slurmd_memlock(const std::string& limit) {
  write("proc/900/comm", "slurmd");
  write("proc/900/limits", fmt::format("Max locked memory  65536  {}  bytes", limit));
}

void FakeNode::configure(const std::string& toml) {
  auto config = config::parse(toml, "test.toml");
  ASSERT_TRUE(config) << config.error().message;
  site.config = *config;
}

flows::NodeCheckOptions FakeNode::options() const {
  return {.deadline = Deadline::in(60s),
          .sync_baseline = false,
          .scan_pci_bus = true,
          .sysroot = root.path(),
          .state_dir = state.path()};
}

flows::NodeCheck FakeNode::check() { return flows::check_node(site, options()); }

flows::NodeCheck FakeNode::accept() {
  flows::NodeCheckOptions accepting = options();
  accepting.accept = true;
  return flows::check_node(site, accepting);
}

std::vector<std::string> FakeNode::lines(const flows::NodeCheck& check) {
  std::vector<std::string> described;
  for (const Finding& finding : check.findings) {
    if (finding.severity == Severity::note) continue;
    described.push_back(fmt::format("{} {}: {}", name_of(finding.severity), name_of(finding.fault),
                                    describe(finding)));
  }
  return described;
}

}  // namespace ibguard::test

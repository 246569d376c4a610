#include "node/verbs_files.hpp"

#include <algorithm>
#include <array>

namespace ibguard::node {
namespace {

using Step = VerbsAccess::Step;

constexpr const char* kVerbsClass = "/sys/class/infiniband_verbs/";
// IB_USER_VERBS_MIN_ABI_VERSION and its maximum in libibverbs.
constexpr int kOldestVerbsAbi = 3;
constexpr int kNewestVerbsAbi = 6;

// The kernel's driver, or the start of a software device's name, and its library.
constexpr auto kProviders =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"mlx5", "mlx5"},
                                                                  {"mlx4", "mlx4"},
                                                                  {"ib_mthca", "mthca"},
                                                                  {"hfi1", "hfi1verbs"},
                                                                  {"ib_qib", "ipathverbs"},
                                                                  {"bnxt", "bnxt_re"},
                                                                  {"ice", "irdma"},
                                                                  {"i40e", "irdma"},
                                                                  {"efa", "efa"},
                                                                  {"cxgb4", "cxgb4"},
                                                                  {"qede", "qedr"},
                                                                  {"rxe", "rxe"},
                                                                  {"siw", "siw"}});

// From device to "uverbs0". Without a value if a read failed, so that nothing is taken as absent.
std::optional<std::map<std::string, std::string>> read_uverbs_names(const Machine& machine) {
  const auto entries = machine.list(kVerbsClass);
  std::map<std::string, std::string> names;
  if (!entries) {
    const bool absent = machine.live() && entries.error().errno_value == ENOENT;
    return absent ? std::optional(names) : std::nullopt;
  }
  for (const std::string& entry : *entries) {
    if (!entry.starts_with("uverbs")) continue;
    const auto device = machine.read(kVerbsClass + entry + "/ibdev");
    if (device) {
      names[*device] = entry;
    } else if (device.error().errno_value != ENOENT || !machine.live()) {
      return std::nullopt;
    }
  }
  return names;
}

VerbsAccess read_device_node(const Machine& machine, const std::string& uverbs) {
  const std::string path = "/dev/infiniband/" + uverbs;
  const auto status = machine.status(path);
  if (!status) {
    const bool missing =
        status.error().errno_value == ENOENT && (machine.live() || machine.exists("/dev"));
    return missing ? VerbsAccess{Step::no_node, "no " + path} : VerbsAccess{};
  }
  const mode_t mode = status->st_mode & 0777;
  const bool open_to_all = (mode & 0006) == 0006;
  // A site may keep RDMA to one group, or to an access list.
  const bool open_to_some = (mode & 0060) == 0060 && (status->st_gid != 0 || machine.has_acl(path));
  if (open_to_all || open_to_some) return {};
  return {Step::node_mode, fmt::format("{} has mode {:04o}", path, mode)};
}

}  // namespace

std::map<std::string, VerbsAccess> read_verbs_files(const Machine& machine,
                                                    const std::set<std::string>& devices) {
  std::map<std::string, VerbsAccess> access;
  const auto uverbs = devices.empty() ? std::nullopt : read_uverbs_names(machine);
  if (!uverbs) return access;

  const auto abi = machine.number<int>(std::string(kVerbsClass) + "abi_version");
  for (const std::string& device : devices) {
    if (!uverbs->contains(device)) {
      access[device] = {Step::no_uverbs,
                        uverbs->empty() && !abi ? "ib_uverbs is not loaded" : "no uverbs entry"};
    } else if (abi && (*abi < kOldestVerbsAbi || *abi > kNewestVerbsAbi)) {
      access[device] = {Step::kernel_abi, fmt::format("kernel verbs ABI {}", *abi)};
    } else {
      access[device] = read_device_node(machine, uverbs->at(device));
    }
  }
  return access;
}

VerbsAccess explain_unlisted_device(const Machine& machine, const PortSnapshot& port) {
  const std::string& driver = port.driver.empty() ? port.id.device : port.driver;
  const auto provider = std::ranges::find_if(
      kProviders, [&](const auto& entry) { return driver.starts_with(entry.first); });
  if (provider == kProviders.end()) return {Step::provider, "libibverbs does not list it"};

  // libibverbs has loaded every provider it could find before it gives up on a device.
  const std::string library = fmt::format("lib{}", provider->second);
  const std::string loaded = machine.text("/proc/self/maps");
  if (loaded.find("/" + library + "-rdmav") == std::string::npos &&
      loaded.find("/" + library + ".so") == std::string::npos) {
    return {Step::provider, "libibverbs cannot load " + library};
  }
  auto uverbs = read_uverbs_names(machine).value_or(std::map<std::string, std::string>{});
  const std::string abi = machine.text(kVerbsClass + uverbs[port.id.device] + "/abi_version");
  return {Step::provider_abi, fmt::format("{} refuses the driver's ABI {}", library, abi)};
}

}  // namespace ibguard::node

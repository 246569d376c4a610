#include "meter/port_activity.hpp"

#include <array>

#include "os/file.hpp"

namespace ibguard::meter {
namespace {

struct SentCounter {
  const char* file;
  std::uint64_t bytes_per_unit;
};
constexpr std::array<SentCounter, 3> kSentCounters{{
    {"counters/port_xmit_data", 4},
    {"hw_counters/tx_bytes", 1},      // EFA, bnxt_re
    {"hw_counters/sent_pkts", 4096},  // Soft-RoCE
}};

Result<std::string> read_port_file(const ComputePort& port, const char* file,
                                   const std::string& root) {
  return os::read_file(
      fmt::format("{}/sys/class/infiniband/{}/ports/{}/{}", root, port.device, port.number, file));
}

}  // namespace

std::optional<std::uint64_t> read_sent_bytes(const ComputePort& port, const std::string& root) {
  for (const SentCounter& counter : kSentCounters) {
    const std::string text = read_port_file(port, counter.file, root).value_or("");
    if (const auto units = parse_number<std::uint64_t>(trim(text))) {
      return *units * counter.bytes_per_unit;
    }
  }
  return std::nullopt;
}

bool is_port_active(const ComputePort& port, const std::string& root) {
  const auto state = read_port_file(port, "state", root);
  if (!state) return state.error().errno_value != ENOENT && state.error().errno_value != ENODEV;
  return state->find("ACTIVE") != std::string::npos;
}

}  // namespace ibguard::meter

#include "render/notices.hpp"

#include "base/units.hpp"

namespace ibguard::render {
namespace {

std::string_view kind_of_ip(const Traffic& bytes) {
  return bytes.ipoib > bytes.tcp ? "IPoIB" : "TCP";
}

std::string what_was_used(const Record& record) {
  if (is_fallback(record.fabric)) return fmt::format("used {}, not RDMA", name_of(record.fabric));
  if (record.fabric == Fabric::none) return "used no fabric (none)";
  if (record.fabric == Fabric::unknown) return "used an unknown fabric";
  return fmt::format("used {}{}", name_of(record.fabric), record.inferred ? " (inferred)" : "");
}

}  // namespace

std::string link_notice(const std::string& node, const LinkChange& change) {
  return fmt::format("{}: link {} on {} {}", format_local_time(change.time), change.port, node,
                     change.up ? "is up again" : "went down");
}

std::string fallback_notice(const std::string& node, const Traffic& bytes) {
  return fmt::format(
      "bulk traffic is going over {}, not RDMA: {} has sent {} to the job's other nodes so far",
      kind_of_ip(bytes), node, format_bytes(bytes.tcp + bytes.ipoib));
}

std::string stop_notice(const std::string& node, const Traffic& bytes) {
  return fmt::format(
      "stopping this step (--ib-fallback=stop): its ranks keep talking over {} with no RDMA use "
      "({} from {}). `ibguard mpi -- PROGRAM` says why.",
      kind_of_ip(bytes), format_bytes(bytes.tcp + bytes.ipoib), node);
}

std::string verdict_line(const Record& record) {
  return printable(
      fmt::format("job {} {}: {}", record.run.job, what_was_used(record), record.basis));
}

std::string closing_line(const Record& record) {
  std::string line = verdict_line(record);
  if (is_fallback(record.fabric) || record.fabric == Fabric::mixed) {
    line += fmt::format(". See `ibguard job {}`.", record.run.job);
  }
  return line;
}

}  // namespace ibguard::render

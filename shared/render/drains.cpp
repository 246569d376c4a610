#include "render/drains.hpp"

#include <fmt/format.h>

namespace ibguard::render {

std::string drains(std::span<const Drain> list, Colour colour) {
  if (list.empty()) return "ibguard has no node drained.\n";
  std::string text;
  for (const Drain& drain : list) {
    text += fmt::format("{} drained since {}\n{}", drain.node, format_local_time(drain.since),
                        findings(drain.findings, colour));
    const std::string resume = fmt::format("scontrol update nodename={} state=resume", drain.node);
    text += drain.waits_for_admin
                ? fmt::format("Drained three times in a day, so it waits for you: {}\n\n", resume)
                : fmt::format(
                      "Patrol returns it once it keeps passing ({} in a row so far), or: {}\n\n",
                      drain.passes, resume);
  }
  return text;
}

}  // namespace ibguard::render

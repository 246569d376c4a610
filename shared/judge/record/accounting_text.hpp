#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/record.hpp"

namespace ibguard::judge {

// What an accounting field that holds `present` should hold, such as "ibguard:tcp". Another tool's
// text is kept in front of ours. Absent where that text would not survive sacctmgr, which
// rewrites its quotes, and in Slurm 22.05 lower-cases it.
std::optional<std::string> accounting_text(std::string_view present, Fabric fabric);

}  // namespace ibguard::judge

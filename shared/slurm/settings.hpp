#pragma once

#include <optional>
#include <string_view>

#include "base/result.hpp"
#include "model/wiring.hpp"

namespace ibguard::slurm {

// Asks slurmctld, whose settings may differ from what slurm.conf says now.
Result<SlurmSettings> running_settings(Deadline deadline);
SlurmSettings parse_settings(std::string_view scontrol_show_config);

// Of the commands on this host.
std::optional<SlurmRelease> installed_release(Deadline deadline);

}  // namespace ibguard::slurm

#pragma once

#include <optional>
#include <string>

#include "base/result.hpp"
#include "model/config.hpp"
#include "slurm/conf.hpp"
#include "wire/credential.hpp"

namespace ibguard::flows {

// What a program knows of the cluster from this host's files alone.
struct Site {
  Config config;
  // If set, `config` holds the defaults. Records still flow, but nothing may be judged or changed.
  std::optional<Error> config_error;
  slurm::Conf slurm;
  std::string node;  // Slurm's name for this host, else its short host name

  // Looks SlurmUser up, so call it only to talk to a daemon.
  wire::Trust trust() const;
};

// Never fails: without a readable slurm.conf, `slurm` is empty.
Site load_site(const std::optional<std::string>& config_path = std::nullopt);

// The same, but asks slurmctld where there is no slurm.conf, as on a configless login node.
Site load_site_on_any_host();

}  // namespace ibguard::flows

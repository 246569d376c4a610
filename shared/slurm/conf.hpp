#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/hostlist.hpp"
#include "base/result.hpp"

namespace ibguard::slurm {

// The little of slurm.conf that we need without asking slurmctld.
struct Conf {
  struct NodeLine {
    HostList names;
    HostList host_names;  // empty where they equal the names
    HostList addresses;   // empty where they equal the host names
  };

  std::string path;
  std::vector<std::string> controllers;  // addresses, the primary first
  std::string slurm_user = "root";
  std::string munge_socket;
  std::string slurmd_pid_file = "/var/run/slurmd.pid";
  std::vector<NodeLine> node_lines;
  HostList nodes;

  // Each takes a value as slurm.conf spells it.
  void add_controllers(std::string_view hosts);
  void take_auth_info(std::string_view options);

  std::string address_of(std::string_view node) const;
  std::optional<std::string> node_on_host(std::string_view host_name) const;
};

Result<Conf> read_conf(const std::string& path);

// From SLURM_CONF, else from where Slurm keeps the file or a configless node its copy.
Result<Conf> read_site_conf();

}  // namespace ibguard::slurm

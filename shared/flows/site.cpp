#include "flows/site.hpp"

#include "config/config_file.hpp"
#include "os/identity.hpp"
#include "os/log.hpp"
#include "os/process.hpp"
#include "slurm/settings.hpp"

namespace ibguard::flows {

wire::Trust Site::trust() const {
  const auto uid = parse_number<uid_t>(slurm.slurm_user);
  return {uid ? *uid : os::uid_of(slurm.slurm_user).value_or(0), slurm.munge_socket};
}

Site load_site(const std::optional<std::string>& config_path) {
  Site site;
  if (auto config = config::load(config_path)) {
    site.config = std::move(*config);
  } else {
    site.config_error = config.error();
  }
  if (auto conf = slurm::read_site_conf()) {
    site.slurm = std::move(*conf);
  } else {
    log::warning("{}", conf.error().message);
  }
  const std::string host = os::host_name();
  site.node = os::environment_variable("SLURMD_NODENAME")
                  .value_or(site.slurm.node_on_host(host).value_or(host.substr(0, host.find('.'))));
  return site;
}

Site load_site_on_any_host() {
  Site site = load_site();
  if (!site.slurm.path.empty()) return site;
  if (const auto running = slurm::running_settings(Deadline::in(15s))) {
    for (const std::string& host : running->controllers) site.slurm.add_controllers(host);
    site.slurm.take_auth_info(running->auth_info);
    site.slurm.slurm_user = running->slurm_user;
  }
  return site;
}

}  // namespace ibguard::flows

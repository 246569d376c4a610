#include "slurm/conf.hpp"

#include <unistd.h>

#include <map>

#include "base/text.hpp"
#include "build_info.hpp"
#include "os/file.hpp"
#include "os/process.hpp"

namespace ibguard::slurm {
namespace {

constexpr size_t kMaxConfBytes = 32 << 20;
constexpr int kMaxIncludeDepth = 16;

// Without comments, and with lines that end in a backslash joined to the next.
std::vector<std::string> logical_lines(std::string_view text) {
  std::vector<std::string> lines(1);
  for (std::string_view line : split(text, "\n")) {
    line = trim(line.substr(0, line.find('#')));
    const bool continues = line.ends_with('\\');
    lines.back() += line.substr(0, line.size() - (continues ? 1 : 0));
    if (!continues && !lines.back().empty()) lines.emplace_back();
  }
  return lines;
}

// By key in lower case. Slurm allows spaces around '=' and quotes around a value.
std::map<std::string, std::string_view> settings_in(std::string_view line) {
  std::map<std::string, std::string_view> settings;
  for (size_t equals = line.find('='); equals != std::string_view::npos; equals = line.find('=')) {
    const std::string key = to_lower(trim(line.substr(0, equals)));
    line = trim(line.substr(equals + 1));
    const bool quoted = line.starts_with('"');
    if (quoted) line.remove_prefix(1);
    const size_t end = std::min(line.find_first_of(quoted ? "\"" : kWhitespace), line.size());
    settings[key] = line.substr(0, end);
    line.remove_prefix(std::min(end + 1, line.size()));
  }
  return settings;
}

class ConfReader {
 public:
  Result<Conf> read(const std::string& path) {
    conf_.path = path;
    IBGUARD_TRY(read_lines(path, 0));
    if (!control_address_.empty()) conf_.controllers.push_back(control_address_);
    return std::move(conf_);
  }

 private:
  Status read_lines(const std::string& path, int depth) {
    if (depth > kMaxIncludeDepth) return fail("{}: Include is nested too deeply", path);
    const std::string text = IBGUARD_TRY(os::read_file(path, kMaxConfBytes));
    for (const std::string& line : logical_lines(text)) {
      constexpr std::string_view kInclude = "include";
      if (line.size() > kInclude.size() &&
          equals_ignoring_case(trim(line.substr(0, kInclude.size() + 1)), kInclude)) {
        IBGUARD_TRY(include(std::string(trim(line.substr(kInclude.size()))), depth));
      } else if (const auto taken = take(settings_in(line)); !taken) {
        return fail("{}: {}", path, taken.error().message);
      }
    }
    return {};
  }

  Status include(std::string pattern, int depth) {
    if (const size_t at = pattern.find("%c"); at != std::string::npos) {
      pattern.replace(at, 2, cluster_name_);
    }
    for (const std::string& path : os::glob_beside(conf_.path, pattern)) {
      // Sites keep secrets in included files that only Slurm's daemons can read.
      if (::access(path.c_str(), R_OK) == 0) IBGUARD_TRY(read_lines(path, depth + 1));
    }
    return {};
  }

  Status take(std::map<std::string, std::string_view> settings) {
    if (settings.contains("nodename")) return take_nodes(settings);
    for (const auto& [key, value] : settings) {
      if (key == "slurmctldhost") {
        conf_.add_controllers(value);
      } else if (key == "controladdr" || (key == "controlmachine" && control_address_.empty())) {
        control_address_ = value;
      } else if (key == "slurmuser") {
        conf_.slurm_user = value;
      } else if (key == "slurmdpidfile") {
        conf_.slurmd_pid_file = value;
      } else if (key == "clustername") {
        cluster_name_ = to_lower(value);
      } else if (key == "authinfo") {
        conf_.take_auth_info(value);
      }
    }
    return {};
  }

  Status take_nodes(std::map<std::string, std::string_view>& settings) {
    if (equals_ignoring_case(settings["nodename"], "default")) return {};
    Conf::NodeLine line;
    line.names = IBGUARD_TRY(HostList::parse(settings["nodename"]));
    line.host_names = IBGUARD_TRY(HostList::parse(settings["nodehostname"]));
    line.addresses = IBGUARD_TRY(HostList::parse(settings["nodeaddr"]));
    conf_.nodes.append(line.names);
    conf_.node_lines.push_back(std::move(line));
    return {};
  }

  Conf conf_;
  std::string cluster_name_;
  std::string control_address_;
};

}  // namespace

void Conf::add_controllers(std::string_view hosts) {
  for (const auto host : split(hosts, ",")) {  // "name" or "name(address)"
    if (const auto parts = split(host, "()"); !parts.empty())
      controllers.emplace_back(parts.back());
  }
}

void Conf::take_auth_info(std::string_view options) {
  for (const auto option : split(options, ",")) {
    if (option.starts_with("socket=") || option.starts_with('/')) {
      munge_socket = option.substr(option.find('=') + 1);
    }
  }
}

std::string Conf::address_of(std::string_view node) const {
  for (const NodeLine& line : node_lines) {
    const auto index = line.names.index_of(node);
    if (!index) continue;
    if (!line.addresses.empty()) return line.addresses.at(*index);
    if (!line.host_names.empty()) return line.host_names.at(*index);
    break;
  }
  return std::string(node);
}

std::optional<std::string> Conf::node_on_host(std::string_view host_name) const {
  for (const auto name : {host_name.substr(0, host_name.find('.')), host_name}) {
    for (const NodeLine& line : node_lines) {
      const HostList& hosts = line.host_names.empty() ? line.names : line.host_names;
      const auto index = hosts.index_of(name);
      if (index && !line.names.empty()) return line.names.at(*index);
    }
  }
  return std::nullopt;
}

Result<Conf> read_conf(const std::string& path) { return ConfReader().read(path); }

Result<Conf> read_site_conf() {
  if (const auto path = os::environment_variable("SLURM_CONF")) return read_conf(*path);
  for (const std::string& path :
       {std::string(build::kSlurmPrefix) + "/etc/slurm.conf", std::string("/etc/slurm/slurm.conf"),
        std::string("/usr/local/etc/slurm.conf"), std::string("/run/slurm/conf/slurm.conf")}) {
    if (::access(path.c_str(), F_OK) == 0) return read_conf(path);
  }
  return fail_errno(ENOENT, "cannot find slurm.conf (set SLURM_CONF)");
}

}  // namespace ibguard::slurm

#include "slurm/settings.hpp"

#include <map>

#include "base/text.hpp"
#include "slurm/command.hpp"

namespace ibguard::slurm {
namespace {

// Lines of "Key = value" or "Key[0] = value". Unset keys are left out.
class PrintedSettings {
 public:
  explicit PrintedSettings(std::string_view output) {
    for (const std::string_view line : split(output, "\n")) {
      const size_t equals = line.find('=');
      if (equals == std::string_view::npos) continue;
      const std::string_view value = trim(line.substr(equals + 1));
      if (value.empty() || value == "(null)") continue;
      values_[trim(line.substr(0, std::min(equals, line.find('['))))].emplace_back(value);
    }
  }

  std::vector<std::string> all(std::string_view key) const {
    const auto found = values_.find(key);
    return found == values_.end() ? std::vector<std::string>{} : found->second;
  }
  std::string first(std::string_view key) const {
    return values_.contains(key) ? values_.at(key).front() : "";
  }
  bool has_option(std::string_view key, std::string_view option) const {
    return to_lower(first(key)).find(option) != std::string::npos;
  }

 private:
  std::map<std::string_view, std::vector<std::string>> values_;
};

// "22.05.8"
std::optional<SlurmRelease> parse_release(std::string_view version) {
  const auto parts = split(version, ".");
  if (parts.size() < 2) return std::nullopt;
  const auto year = parse_number<int>(parts[0]);
  const auto month = parse_number<int>(parts[1]);
  return year && month ? std::optional(SlurmRelease{*year, *month}) : std::nullopt;
}

std::optional<Duration> hook_timeout(const PrintedSettings& printed, std::string_view own_key) {
  constexpr int kUnlimited = 65534;
  for (const std::string& text : {printed.first(own_key), printed.first("PrologEpilogTimeout")}) {
    const auto seconds = parse_number<int>(std::string_view(text).substr(0, text.find(' ')));
    if (seconds > 0 && seconds < kUnlimited) return std::chrono::seconds(*seconds);
  }
  return std::nullopt;
}

}  // namespace

SlurmSettings parse_settings(std::string_view scontrol_show_config) {
  const PrintedSettings printed(scontrol_show_config);
  SlurmSettings settings{
      .release = parse_release(printed.first("SLURM_VERSION")).value_or(SlurmRelease{}),
      .auth_type = printed.first("AuthType"),
      .auth_info = printed.first("AuthInfo"),
      .prologs = printed.all("Prolog"),
      .epilogs = printed.all("Epilog"),
      .prolog_timeout = hook_timeout(printed, "PrologTimeout"),
      .epilog_timeout = hook_timeout(printed, "EpilogTimeout"),
      .plugstack = printed.first("PlugStackConfig"),
      .plugin_dirs = printed.first("PluginDir"),
      .proctrack = printed.first("ProctrackType"),
      .accounting = printed.first("AccountingStorageType").ends_with("slurmdbd"),
      .requeues = printed.first("JobRequeue") != "0",
      .configless = printed.has_option("SlurmctldParameters", "enable_configless"),
      .contains_spank = printed.has_option("SlurmdParameters", "contain_spank")};
  settings.controllers = printed.all("SlurmctldHost");
  const std::string user = printed.first("SlurmUser");  // "slurm(64030)"
  settings.slurm_user = user.substr(0, user.find('('));
  const std::string flags = printed.first("PrologFlags");
  for (const std::string_view flag : split(flags, ",")) settings.prolog_flags.emplace(flag);
  return settings;
}

Result<SlurmSettings> running_settings(Deadline deadline) {
  return run({"scontrol", "show", "config"}, deadline).map(parse_settings);
}

std::optional<SlurmRelease> installed_release(Deadline deadline) {
  const std::string name_and_version = run({"scontrol", "--version"}, deadline).value_or("");
  return parse_release(name_and_version.substr(name_and_version.find(' ') + 1));
}

}  // namespace ibguard::slurm

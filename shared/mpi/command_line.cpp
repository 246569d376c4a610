#include "mpi/command_line.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>

#include "mpi/paths.hpp"

namespace ibguard::mpi {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

bool is_wrapper(std::string_view path) {
  return is_one_of(base_name(path),
                   {"env", "time", "nice", "numactl", "taskset", "stdbuf", "timeout"});
}

void assign(std::string_view assignment, Environment& variables) {
  const size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) return;
  variables[std::string(assignment.substr(0, equals))] = assignment.substr(equals + 1);
}

// Returns how many of the following words belong to this one.
size_t take_option(std::span<const std::string> words, CommandLine& line) {
  std::string_view name = words[0];
  name.remove_prefix(std::min(name.find_first_not_of('-'), name.size()));
  if (is_one_of(name, {"mca", "gmca", "omca"}) && words.size() > 2) {
    line.variables[fmt::format("{}{}", kMcaPrefix, words[1])] = words[2];
    return 2;
  }
  const bool hydra_variable = is_one_of(name, {"env", "genv"});
  if (hydra_variable && words.size() > 2 && words[1].find('=') == std::string::npos) {
    line.variables[words[1]] = words[2];
    return 2;
  }
  if ((hydra_variable || name == "x") && words.size() > 1) {
    assign(words[1], line.variables);
    return 1;
  }
  if (is_one_of(name,
                {"tune", "am", "app", "configfile", "genvnone", "envnone", "i", "u", "unset"})) {
    line.doubts.push_back(words[0] + " changes settings in a way that we do not read");
  }
  // Their values can be programs' names too, as in "--map-by node".
  return is_one_of(name, {"map-by", "rank-by", "bind-to", "launcher", "bootstrap", "launcher-exec",
                          "bootstrap-exec", "launch-agent", "host", "hosts", "H", "display"})
             ? 1
             : 0;
}

}  // namespace

std::optional<std::string> find_executable(const std::string& name,
                                           const Environment& environment) {
  std::vector<std::string> candidates;
  if (name.find('/') == std::string::npos) {
    const std::string path = value_of(environment, "PATH");
    for (const auto folder : split(path, ":"))
      candidates.push_back(fmt::format("{}/{}", folder, name));
  }
  candidates.push_back(name);
  const auto found = std::ranges::find_if(candidates, [](const std::string& candidate) {
    struct stat status {};
    return ::stat(candidate.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
           ::access(candidate.c_str(), X_OK) == 0;
  });
  return found == candidates.end() ? std::nullopt : std::optional(*found);
}

bool is_mpirun(std::string_view path) {
  const std::string name = base_name(path);
  return is_one_of(name.substr(0, name.find('.')),
                   {"mpirun", "mpiexec", "orterun", "prterun", "prte"});
}

bool is_mpirun_daemon(std::string_view path) {
  return is_one_of(base_name(path), {"orted", "prted", "hydra_pmi_proxy", "hydra_bstrap_proxy"});
}

// We do not know every option's arity, so the program is the first word that can be run.
CommandLine parse_command(const std::vector<std::string>& words, const Environment& environment) {
  CommandLine line;
  for (size_t i = 0; i < words.size() && line.program.empty(); ++i) {
    const std::string& word = words[i];
    if (i > 0 && word.starts_with('-')) {
      i += take_option(std::span(words).subspan(i), line);
    } else if (const auto path = find_executable(word, environment)) {
      if (is_mpirun(word)) {
        line.mpirun = *path;
      } else if (!is_wrapper(word)) {
        line.program = *path;
      }
    } else if (i == 0) {
      break;
    } else {
      assign(word, line.variables);
    }
  }
  if (!line.mpirun.empty() && std::ranges::count(words, ":") > 0) {
    line.doubts.emplace_back("mpirun starts several programs");
  }
  return line;
}

std::optional<std::string> mpirun_in_script(std::string_view script) {
  std::optional<std::string> mpirun;
  for (const std::string_view line : split(script, "\n")) {
    if (trim(line).starts_with('#')) continue;
    for (const std::string_view word : split(line, " \t\r;|&()`'\"=")) {
      if (is_one_of(base_name(word), {"apptainer", "singularity", "enroot", "podman", "podman-hpc",
                                      "docker", "shifter", "sarus", "ch-run"})) {
        return std::nullopt;
      }
      if (!mpirun && is_mpirun(word)) mpirun = word;
    }
  }
  return mpirun;
}

}  // namespace ibguard::mpi

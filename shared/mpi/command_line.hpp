#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/mpi.hpp"

namespace ibguard::mpi {

// Where execvp would find it, else in the working directory, where Slurm also looks.
std::optional<std::string> find_executable(const std::string& name, const Environment& environment);

// By name: mpirun and its like, and what they start on each node through srun.
bool is_mpirun(std::string_view path);
bool is_mpirun_daemon(std::string_view path);

// A command, seen through mpirun and through wrappers such as env and numactl.
struct CommandLine {
  std::string mpirun;   // its path
  std::string program;  // its path; empty if it was not found
  Environment variables;
  std::vector<std::string> doubts;
};
CommandLine parse_command(const std::vector<std::string>& words, const Environment& environment);

// The mpirun that a batch script names, unless the script also starts a container.
std::optional<std::string> mpirun_in_script(std::string_view script);

}  // namespace ibguard::mpi

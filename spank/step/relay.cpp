#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>

#include "os/file.hpp"
#include "subcommand.hpp"

namespace ibguard::step {
namespace {

// Passes on ibguard's lines among srun's output, and drops the rest as mpirun meant to.
Result<std::string> relay(std::span<const std::string> /*arguments*/) {
  // srun must be able to write for as long as it runs, whatever becomes of the reader.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGTTOU, SIG_IGN);
  std::array<char, 8192> buffer;
  for (bool open = true; std::fgets(buffer.data(), buffer.size(), stdin) != nullptr;) {
    const std::string_view line = buffer.data();
    if (open && line.starts_with("ibguard: "))
      open = os::write_all(STDOUT_FILENO, line).has_value();
  }
  return "";
}

const Registration kRelay("relay", relay);

}  // namespace
}  // namespace ibguard::step

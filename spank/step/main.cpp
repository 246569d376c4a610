#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <vector>

#include "os/file.hpp"
#include "os/log.hpp"
#include "subcommand.hpp"

namespace ibguard::step {
namespace {

std::map<std::string, Subcommand>& subcommands() {
  static std::map<std::string, Subcommand> by_name;
  return by_name;
}

Status run_subcommand(const std::vector<std::string>& words) {
  const auto found = words.empty() ? subcommands().end() : subcommands().find(words.front());
  if (found == subcommands().end()) return fail("only ibguard's Slurm plugin runs this program");
  try {
    const std::string output = IBGUARD_TRY(found->second(std::span(words).subspan(1)));
    return os::write_all(STDOUT_FILENO, output);
  } catch (const std::exception& error) {
    return fail("{}", error.what());
  }
}

}  // namespace

Registration::Registration(const char* name, Subcommand run) { subcommands()[name] = run; }

Result<std::string> read_input() {
  std::string input;
  std::array<char, 16384> buffer;
  while (const size_t count = std::fread(buffer.data(), 1, buffer.size(), stdin)) {
    input.append(buffer.data(), count);
  }
  if (std::ferror(stdin) != 0) return fail_errno(errno, "cannot read standard input");
  return input;
}

}  // namespace ibguard::step

int main(int argc, char** argv) {
  ibguard::log::start("ibguard-step");
  const ibguard::Status status = ibguard::step::run_subcommand({argv + 1, argv + argc});
  if (!status) fmt::print(stderr, "{}\n", status.error().message);
  // Exit handlers could wait for a thread that we left stuck in a file system.
  std::_Exit(status ? 0 : 1);
}

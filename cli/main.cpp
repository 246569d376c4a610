#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "build_info.hpp"
#include "command.hpp"
#include "model/findings_guard.hpp"
#include "output.hpp"

namespace ibguard::cli {
namespace {

void add_option(CLI::App& app, const Option& option) {
  if (bool* const* flag = std::get_if<bool*>(&option.target)) {
    app.add_flag(option.name, **flag, option.help);
  } else if (auto* const* value = std::get_if<std::optional<std::string>*>(&option.target)) {
    const auto store = [value = *value](const std::string& text) { *value = text; };
    app.add_option_function<std::string>(option.name, store, option.help)
        ->type_name(option.value_name);
  } else {
    app.add_option(option.name, *std::get<std::vector<std::string>*>(option.target), option.help)
        ->type_name(option.value_name);
  }
}

int run_command(Command& command) {
  Result<int> status;
  try {
    status = command.run();
  } catch (const std::exception& error) {
    status = fail("{}", error.what());
  }
  if (status) return *status;

  const std::string& message = status.error().message;
  fmt::print(stderr, "ibguard: {}\n", printable(message, 4096));
  const Finding unchecked = make_finding(findings::kUnchecked, "", message);
  if (command.json) report_as_json({&unchecked, 1}, {{"error", message}});
  return exit_status(Verdict::unknown);
}

int run_command_line(int argc, char** argv) {
  CLI::App app("Checks and records the RDMA fabric of a Slurm cluster.", "ibguard");
  app.set_version_flag("--version", std::string("ibguard ") + build::kVersion);
  app.footer("Exit status: 0 pass, 1 warn, 2 fail, 3 could not check.");
  app.require_subcommand(0, 1);
  // Start-up is much of a node check's time, so CLI11 is told only of the command that is named.
  const auto is_named = [&](const CommandEntry& entry) {
    return argc > 1 && argv[1] == std::string_view(entry.name);
  };
  const bool names_one = std::ranges::any_of(all_commands(), is_named);
  for (const CommandEntry& entry : all_commands()) {
    if (names_one && !is_named(entry)) continue;
    CLI::App& subcommand = *app.add_subcommand(entry.name, entry.help);
    subcommand.add_flag("--json", entry.command->json, "Print JSON");
    for (const Option& option : entry.command->options()) add_option(subcommand, option);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : exit_status(Verdict::unknown);
  }
  for (const CommandEntry& entry : all_commands()) {
    if (is_named(entry)) return run_command(*entry.command);
  }
  fmt::print(stderr, "{}", app.help());
  return exit_status(Verdict::unknown);
}

}  // namespace

std::vector<CommandEntry>& all_commands() {
  static std::vector<CommandEntry> commands;
  return commands;
}

}  // namespace ibguard::cli

int main(int argc, char** argv) {
  const int status = ibguard::cli::run_command_line(argc, argv);
  // Libraries' exit handlers could wait for a thread that we left stuck in a driver.
  std::_Exit(std::fflush(nullptr) == 0 ? status : ibguard::exit_status(ibguard::Verdict::unknown));
}

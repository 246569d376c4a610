#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/result.hpp"

namespace ibguard::cli {

// "--state" is an option, and a name without dashes is positional.
struct Option {
  const char* name;
  const char* help;
  std::variant<bool*, std::optional<std::string>*, std::vector<std::string>*> target;
  const char* value_name = "TEXT";
};

class Command {
 public:
  virtual ~Command() = default;
  virtual std::vector<Option> options() { return {}; }

  // The exit status. An error is printed, as JSON too if asked, and exits with 3.
  virtual Result<int> run() = 0;

  bool json = false;  // every command takes --json
};

struct CommandEntry {
  const char* name;
  const char* help;
  std::unique_ptr<Command> command;
};
std::vector<CommandEntry>& all_commands();

// Each command's file holds one of these.
template <class Concrete>
struct Registration {
  Registration(const char* name, const char* help) {
    all_commands().push_back({name, help, std::make_unique<Concrete>()});
  }
};

}  // namespace ibguard::cli

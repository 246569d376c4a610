#include "node/state_folder.hpp"

#include <unistd.h>

#include <ranges>

#include "base/json.hpp"

namespace ibguard::node {
namespace {

constexpr const char* kBaselineFile = "/baseline.json";
constexpr const char* kHistoryFile = "/history.json";
constexpr const char* kCopySuffix = ".copy";

// Fields may be missing from another release's file, but "{}" is not a baseline of no ports.
template <class T>
Result<T> read_state_file(const std::string& path) {
  const auto json = parse_json(IBGUARD_TRY(os::read_file(path)));
  if (json && json->contains("ports")) {
    if (auto value = json_as<T>(*json)) return value;
  }
  return fail("{} is damaged", path);
}

}  // namespace

template <class T>
std::optional<T> StateFolder::load_file(const std::string& name,
                                        std::optional<Error>& damage) const {
  // A file in a later folder is newer than any in an earlier one.
  for (const std::string& folder : std::views::reverse(folders_)) {
    auto value = read_state_file<T>(folder + name);
    if (!value) {
      const int error = value.error().errno_value;
      if (error == ENOENT || error == ENOTDIR) continue;
      damage = value.error();
      value = read_state_file<T>(folder + name + kCopySuffix);
    }
    if (value) return std::move(*value);
  }
  return std::nullopt;
}

StateFolder::Loaded StateFolder::load() const {
  Loaded loaded;
  loaded.memory.baseline = load_file<Baseline>(kBaselineFile, loaded.damage);
  loaded.memory.history = load_file<History>(kHistoryFile, loaded.damage).value_or(History{});
  return loaded;
}

Result<os::Fd> StateFolder::lock(Deadline deadline) const {
  Result<os::Fd> held = fail("there is no state folder");
  for (const std::string& folder : folders_) {
    held = os::make_directories(folder).and_then(
        [&] { return os::lock_file(folder + "/lock", deadline); });
    if (held || held.error().errno_value == ETIMEDOUT) break;
  }
  return held;
}

Status StateFolder::save_file(const std::string& name, const Json& json,
                              os::Durability durability) const {
  const std::string text = dump_json(json) + "\n";
  Status status;
  for (auto folder = folders_.begin(); folder != folders_.end(); ++folder) {
    status =
        os::make_directories(*folder)
            .and_then([&] { return os::replace_file(*folder + name + kCopySuffix, text); })
            .and_then([&] { return os::replace_file(*folder + name, text, 0644, durability); });
    if (!status) continue;
    while (++folder != folders_.end()) ::unlink((*folder + name).c_str());
    break;
  }
  return status;
}

Status StateFolder::save(const NodeMemory& memory, const Loaded& stored) const {
  Status status;
  if (memory.baseline && (stored.damage || memory.baseline != stored.memory.baseline)) {
    status = save_file(kBaselineFile, *memory.baseline, os::Durability::on_disk);
  }
  if (stored.damage || memory.history != stored.memory.history) {
    IBGUARD_TRY(save_file(kHistoryFile, memory.history, os::Durability::until_reboot));
  }
  return status;
}

}  // namespace ibguard::node

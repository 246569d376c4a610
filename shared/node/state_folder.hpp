#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/history.hpp"
#include "os/file.hpp"

namespace ibguard::node {

// A node's baseline and history on disk, readable by all. Each file has a copy, which takes over if
// it is damaged. While the first folder cannot be written, the second is used.
class StateFolder {
 public:
  explicit StateFolder(std::vector<std::string> folders) : folders_(std::move(folders)) {}

  struct Loaded {
    NodeMemory memory;
    std::optional<Error> damage;
  };
  Loaded load() const;

  // Hold it from loading to saving.
  Result<os::Fd> lock(Deadline deadline) const;

  // Writes what differs from `stored`, or is damaged there.
  Status save(const NodeMemory& memory, const Loaded& stored) const;

 private:
  template <class T>
  std::optional<T> load_file(const std::string& name, std::optional<Error>& damage) const;
  Status save_file(const std::string& name, const Json& json, os::Durability durability) const;

  std::vector<std::string> folders_;
};

}  // namespace ibguard::node

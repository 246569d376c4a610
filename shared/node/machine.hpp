#pragma once

#include <sys/stat.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "base/text.hpp"
#include "os/threads.hpp"

namespace ibguard::node {

// This machine's /sys, /dev and /proc, or a recording of them. Paths start with "/".
class Machine {
 public:
  using Observer = std::function<void(const std::string& path)>;

  explicit Machine(std::string sysroot = {}, Observer on_read = {})
      : sysroot_(std::move(sysroot)), on_read_(std::move(on_read)) {}

  // What is absent from a live machine is missing; from a recording, perhaps only not recorded.
  bool live() const { return sysroot_.empty(); }

  Result<std::string> read(const std::string& path) const;  // trimmed
  std::string text(const std::string& path) const { return read(path).value_or(""); }

  template <class Number>
  std::optional<Number> number(const std::string& path) const {
    const std::string value = text(path);
    return value.starts_with("0x") ? parse_number<Number>(value.substr(2), 16)
                                   : parse_number<Number>(value);
  }

  // In the order that people count: mlx5_2 before mlx5_10.
  Result<std::vector<std::string>> list(const std::string& path) const;
  std::vector<std::string> names(const std::string& path) const;

  std::string link_target_name(const std::string& path) const;
  Result<struct stat> status(const std::string& path) const;
  bool exists(const std::string& path) const { return status(path).has_value(); }
  bool has_acl(const std::string& path) const;

  // `work` on each item. Real adapters answer slowly but independently, so they are asked at once.
  template <class Item, class Work>
  auto map_adapters(const std::vector<Item>& items, const Work& work) const {
    if (live()) return os::map_in_parallel(items, work);
    std::vector<std::invoke_result_t<Work, const Item&>> values;
    values.reserve(items.size());
    for (const Item& item : items) values.push_back(work(item));
    return values;
  }

 private:
  std::string locate(const std::string& path) const;

  std::string sysroot_;
  Observer on_read_;
};

}  // namespace ibguard::node

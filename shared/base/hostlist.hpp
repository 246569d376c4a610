#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace ibguard {

// A Slurm host list such as "gpu[001-128],rack[1-2]n[1-4]". It is kept as ranges, so that looking
// up one host costs the same in a job of 4,096 nodes as in a job of two.
class HostList {
 public:
  static constexpr size_t kMaxHosts = 1 << 20;

  static Result<HostList> parse(std::string_view text);

  // The shortest list of these names, sorted, each once.
  static std::string compress(const std::vector<std::string>& names);

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  std::string at(size_t index) const;
  std::optional<size_t> index_of(std::string_view name) const;
  bool contains(std::string_view name) const { return index_of(name).has_value(); }
  std::vector<std::string> expand() const;
  void append(const HostList& other);

 private:
  struct Range {
    std::uint64_t first;
    std::uint64_t count;
    size_t width;
  };
  // Literal text, then the numbers of one pair of brackets, if any.
  struct Segment {
    std::string text;
    std::vector<Range> ranges;
    size_t size = 1;
  };
  struct Pattern {
    std::vector<Segment> segments;
    size_t size = 1;
  };

  static Result<Pattern> parse_pattern(std::string_view text);
  static Status parse_ranges(std::string_view text, Segment& segment);
  static std::optional<size_t> match(const Pattern& pattern, size_t segment, size_t index,
                                     std::string_view name);

  std::vector<Pattern> patterns_;
  size_t size_ = 0;
};

}  // namespace ibguard

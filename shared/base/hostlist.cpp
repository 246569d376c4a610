#include "base/hostlist.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"

namespace ibguard {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr size_t kMaxDigits = 18;
constexpr size_t kMaxBrackets = 8;

std::string padded(std::uint64_t number, size_t width) {
  return fmt::format("{:0{}}", number, width);
}

bool is_host_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '-' || c == '_' || c == '.' ||
         c == ':';
}

// Numbers as they are spelled, ordered so that neighbours of one width are adjacent.
using Spellings = std::set<std::pair<size_t, std::uint64_t>>;

std::string join_ranges(const Spellings& numbers) {
  std::string text;
  for (auto first = numbers.begin(); first != numbers.end();) {
    auto last = first;
    auto next = std::next(first);
    while (next != numbers.end() && next->second == last->second + 1 &&
           padded(next->second, first->first).size() == next->first) {
      last = next++;
    }
    text += (text.empty() ? "" : ",") + padded(first->second, first->first);
    if (last != first) text += "-" + padded(last->second, last->first);
    first = next;
  }
  return numbers.size() == 1 ? text : "[" + text + "]";
}

}  // namespace

Status HostList::parse_ranges(std::string_view text, Segment& segment) {
  segment.size = 0;
  for (const std::string_view item : split(text, ",")) {
    const size_t dash = item.find('-');
    const std::string_view low = trim(item.substr(0, dash));
    const auto first = parse_number<std::uint64_t>(low);
    const auto last = dash == std::string_view::npos
                          ? first
                          : parse_number<std::uint64_t>(trim(item.substr(dash + 1)));
    if (!first || !last || *last < *first || low.size() > kMaxDigits) {
      return fail("'{}' is not a rising range of numbers", printable(item, 64));
    }
    if (*last - *first >= kMaxHosts) return fail("more than {} hosts", kMaxHosts);
    segment.ranges.push_back({*first, *last - *first + 1, low.size()});
    segment.size += segment.ranges.back().count;
  }
  if (segment.ranges.empty()) return fail("empty brackets");
  return {};
}

Result<HostList::Pattern> HostList::parse_pattern(std::string_view text) {
  Pattern pattern;
  while (!text.empty()) {
    const size_t open = std::min(text.find('['), text.size());
    Segment segment{.text = std::string(text.substr(0, open))};
    if (!std::ranges::all_of(segment.text, is_host_character)) {
      return fail("'{}' is not part of a host name", printable(segment.text, 64));
    }
    text.remove_prefix(open);
    if (!text.empty()) {
      const size_t close = text.find(']');
      if (close == std::string_view::npos) return fail("'[' is never closed");
      IBGUARD_TRY(parse_ranges(text.substr(1, close - 1), segment));
      text.remove_prefix(close + 1);
    }
    pattern.size *= segment.size;
    if (pattern.size > kMaxHosts) return fail("more than {} hosts", kMaxHosts);
    if (pattern.segments.size() > kMaxBrackets) return fail("too many brackets in one name");
    pattern.segments.push_back(std::move(segment));
  }
  return pattern;
}

Result<HostList> HostList::parse(std::string_view text) {
  HostList list;
  bool in_brackets = false;
  size_t start = 0;
  for (size_t i = 0; i <= text.size(); ++i) {
    if (i < text.size()) {
      if (text[i] == '[' || text[i] == ']') in_brackets = text[i] == '[';
      const bool separates = text[i] == ',' || kWhitespace.find(text[i]) != std::string_view::npos;
      if (in_brackets || !separates) continue;
    }
    const std::string_view item = text.substr(start, i - start);
    start = i + 1;
    if (item.empty()) continue;
    auto pattern = parse_pattern(item);
    if (pattern && list.size_ + pattern->size > kMaxHosts) {
      pattern = fail("more than {} hosts", kMaxHosts);
    }
    if (!pattern) {
      return fail("bad host list '{}': {}", printable(text, 64), pattern.error().message);
    }
    list.size_ += pattern->size;
    list.patterns_.push_back(std::move(*pattern));
  }
  return list;
}

std::string HostList::at(size_t index) const {
  auto pattern = patterns_.begin();
  for (index %= size_; index >= pattern->size; ++pattern) index -= pattern->size;

  std::string name;
  size_t stride = pattern->size;
  for (const Segment& segment : pattern->segments) {
    name += segment.text;
    stride /= segment.size;
    size_t offset = index / stride;
    index %= stride;
    for (const Range& range : segment.ranges) {
      if (offset < range.count) {
        name += padded(range.first + offset, range.width);
        break;
      }
      offset -= range.count;
    }
  }
  return name;
}

std::optional<size_t> HostList::match(const Pattern& pattern, size_t segment, size_t index,
                                      std::string_view name) {
  if (segment == pattern.segments.size()) {
    return name.empty() ? std::optional(index) : std::nullopt;
  }
  const Segment& here = pattern.segments[segment];
  if (!name.starts_with(here.text)) return std::nullopt;
  name.remove_prefix(here.text.size());
  if (here.ranges.empty()) return match(pattern, segment + 1, index, name);

  const size_t digits = std::min({name.find_first_not_of(kDigits), name.size(), kMaxDigits});
  for (size_t length = digits; length > 0; --length) {
    const std::uint64_t number = parse_number<std::uint64_t>(name.substr(0, length)).value_or(0);
    size_t offset = index * here.size;
    for (const Range& range : here.ranges) {
      if (number - range.first < range.count && padded(number, range.width).size() == length) {
        const size_t position = offset + (number - range.first);
        if (const auto found = match(pattern, segment + 1, position, name.substr(length))) {
          return found;
        }
        break;
      }
      offset += range.count;
    }
  }
  return std::nullopt;
}

std::optional<size_t> HostList::index_of(std::string_view name) const {
  size_t offset = 0;
  for (const Pattern& pattern : patterns_) {
    if (const auto index = match(pattern, 0, 0, name)) return offset + *index;
    offset += pattern.size;
  }
  return std::nullopt;
}

std::vector<std::string> HostList::expand() const {
  std::vector<std::string> names;
  names.reserve(size_);
  for (const Pattern& pattern : patterns_) {
    HostList one;
    one.patterns_ = {pattern};
    one.size_ = pattern.size;
    for (size_t i = 0; i < pattern.size; ++i) names.push_back(one.at(i));
  }
  return names;
}

void HostList::append(const HostList& other) {
  patterns_.insert(patterns_.end(), other.patterns_.begin(), other.patterns_.end());
  size_ += other.size_;
}

std::string HostList::compress(const std::vector<std::string>& names) {
  std::map<std::pair<std::string, bool>, Spellings> by_prefix;
  for (const std::string& name : names) {
    const size_t prefix = name.find_last_not_of(kDigits) + 1;
    const size_t digits = name.size() - prefix;
    if (digits == 0 || digits > kMaxDigits) {
      by_prefix.try_emplace({name, false});
    } else {
      by_prefix[{name.substr(0, prefix), true}].emplace(
          digits, parse_number<std::uint64_t>(name.substr(prefix)).value_or(0));
    }
  }
  std::string text;
  for (const auto& [key, numbers] : by_prefix) {
    text += (text.empty() ? "" : ",") + key.first + (key.second ? join_ranges(numbers) : "");
  }
  return text;
}

}  // namespace ibguard

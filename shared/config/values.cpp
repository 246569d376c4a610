#include "config/values.hpp"

#include <algorithm>

#include "base/units.hpp"

namespace ibguard::config {
namespace {

constexpr size_t kMaxPortNames = 1024;
constexpr double kFastestRateGbps = 6400;

Result<std::vector<std::string>> as_texts(const toml::node& value) {
  if (!value.is_array()) return std::vector{IBGUARD_TRY(as_text(value))};
  std::vector<std::string> texts;
  for (const toml::node& item : *value.as_array()) texts.push_back(IBGUARD_TRY(as_text(item)));
  return texts;
}

bool is_made_of(std::string_view text, std::string_view punctuation) {
  return std::ranges::all_of(text, [&](unsigned char c) {
    return std::isalnum(c) != 0 || punctuation.find(static_cast<char>(c)) != std::string_view::npos;
  });
}

// A stray character would otherwise make a name that silently matches nothing.
Status expect_name(std::string_view text, std::string_view punctuation, std::string_view what) {
  if (is_made_of(text, punctuation)) return {};
  return fail("'{}' has a character that no {} has", printable(text, 64), what);
}

}  // namespace

Result<std::string> as_text(const toml::node& value) {
  if (value.is_string()) return std::string(trim(value.as_string()->get()));
  if (value.is_integer()) return std::to_string(value.as_integer()->get());
  if (value.is_floating_point()) return fmt::format("{}", value.as_floating_point()->get());
  if (value.is_boolean()) return value.as_boolean()->get() ? "true" : "false";
  return fail("it takes one value, not a {}",
              value.is_array() ? "list" : (value.is_table() ? "table" : "date or time"));
}

Result<std::vector<std::string>> as_words(const toml::node& value) {
  std::vector<std::string> words;
  const auto texts = IBGUARD_TRY(as_texts(value));
  for (const std::string& text : texts) {
    int depth = 0;
    std::string spaced = text;
    for (char& c : spaced) {
      depth += static_cast<int>(c == '[') - static_cast<int>(c == ']');
      if (depth == 0 && (c == ',' || c == ';' || c == ' ' || c == '\t')) c = '\n';
    }
    for (const std::string_view word : split(spaced, "\r\n")) {
      std::erase(words.emplace_back(word), ' ');
    }
  }
  return words;
}

Result<bool> as_bool(const toml::node& value) {
  const std::string text = to_lower(IBGUARD_TRY(as_text(value)));
  if (text == "true" || text == "yes" || text == "on" || text == "1") return true;
  if (text == "false" || text == "no" || text == "off" || text == "0") return false;
  return fail("'{}' is neither true nor false", printable(text, 64));
}

Result<int> as_integer(const toml::node& value, int least, int most) {
  const std::string text = IBGUARD_TRY(as_text(value));
  const auto number = parse_number<int>(text);
  if (number && *number >= least && *number <= most) return *number;
  return fail("'{}' is not a whole number from {} to {}", printable(text, 64), least, most);
}

Result<Duration> as_duration(const toml::node& value, Duration least, Duration most) {
  const std::string text = IBGUARD_TRY(as_text(value));
  const Duration duration = text == "0" ? Duration::zero() : IBGUARD_TRY(parse_duration(text));
  if (duration >= least && duration <= most) return duration;
  return fail("'{}' is not between {} and {}", printable(text, 64), format_duration(least),
              format_duration(most));
}

Result<std::uint64_t> as_bytes(const toml::node& value) {
  const std::string text = IBGUARD_TRY(as_text(value));
  return text == "0" ? 0 : parse_bytes(text);
}

Result<double> as_rate(const toml::node& value) {
  const double gbps = IBGUARD_TRY(as_text(value).and_then(parse_rate_gbps));
  if (gbps <= kFastestRateGbps) return gbps;
  return fail("no port runs at {:.0f} Gb/s; write the unit, like '200 Gb/s'", gbps);
}

Result<PcieLink> as_pcie_link(const toml::node& value) {
  return as_text(value).and_then(parse_pcie_link);
}

Result<LinkLayer> as_link_layer(const toml::node& value) {
  const std::string text = to_lower(IBGUARD_TRY(as_text(value)));
  if (text == "infiniband" || text == "ib") return LinkLayer::infiniband;
  if (text == "ethernet" || text == "eth" || text == "roce") return LinkLayer::ethernet;
  return fail("'{}' is neither InfiniBand nor Ethernet", printable(text, 64));
}

Result<HostList> as_hosts(const toml::node& value) {
  const auto words = IBGUARD_TRY(as_words(value));
  if (words.empty()) return fail("it names no host; leave it out to mean all nodes");
  for (const std::string& word : words) {
    if (word.find('*') != std::string::npos || word == "ALL") {
      return fail("'{}' is not a host list like 'gpu[001-128]'; leave it out to mean all nodes",
                  printable(word, 64));
    }
    IBGUARD_TRY(expect_name(word, "[],-_.", "host list"));
  }
  return HostList::parse(fmt::format("{}", fmt::join(words, ",")));
}

Result<std::string> as_host(const toml::node& value) {
  std::string host = IBGUARD_TRY(as_text(value));
  if (std::ranges::count(host, ':') == 1) return fail("the port belongs in controller_port");
  IBGUARD_TRY(expect_name(host, "-_.:%", "host name"));
  return host;
}

Result<std::string> as_path(const toml::node& value) {
  std::string path = IBGUARD_TRY(as_text(value));
  if (path.empty() || path.starts_with('/')) return path;
  return fail("'{}' is not an absolute path", printable(path, 64));
}

Result<std::vector<std::string>> as_command(const toml::node& value) {
  auto argv = IBGUARD_TRY(as_texts(value));
  if (argv == std::vector<std::string>{""}) argv.clear();
  if (argv.size() == 1 && argv[0].find_first_of(kWhitespace) != std::string::npos) {
    return fail(R"(no shell runs it, so list its words, like ["/usr/sbin/nhc", "-t", "60"])");
  }
  return argv;
}

Result<std::vector<std::string>> as_port_names(const toml::node& value) {
  std::vector<std::string> names;
  const auto words = IBGUARD_TRY(as_words(value));
  for (const std::string& word : words) {
    IBGUARD_TRY(expect_name(word, "[],-_.:*?", "port's name"));
    if (word.find('[') == std::string::npos) {
      names.push_back(word);
      continue;
    }
    const HostList range = IBGUARD_TRY(HostList::parse(word));
    if (names.size() + range.size() > kMaxPortNames) return fail("over {} names", kMaxPortNames);
    std::ranges::move(range.expand(), std::back_inserter(names));
  }
  return names;
}

}  // namespace ibguard::config

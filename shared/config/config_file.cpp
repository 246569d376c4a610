#include "config/config_file.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <sstream>

#include "config/keys.hpp"
#include "os/file.hpp"
#include "os/paths.hpp"

namespace ibguard::config {
namespace {

// The parser recurses once for each part of a dotted key.
constexpr long kMaxDotsInLine = 4096;

std::string_view line_at(std::string_view text, size_t number) {
  for (; number > 1 && !text.empty(); --number) {
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  }
  return trim(text.substr(0, text.find('\n')));
}

// What the parser's own words would leave a person to guess.
std::string_view hint_for(std::string_view line) {
  for (const std::string_view curly : {"\u201c", "\u201d", "\u2018", "\u2019"}) {
    if (line.find(curly) != std::string_view::npos) return "; use straight quotes";
  }
  if (line.find("\u00a0") != std::string_view::npos) return "; it has a no-break space";
  if (line.find('\r') != std::string_view::npos) return "; save it with LF or CRLF line ends";
  if (line.starts_with(';') || line.starts_with("//")) return "; a comment starts with #";
  if (line == "[nodes]") return "; each profile starts with [[nodes]]";
  if (line.starts_with('[') || line.empty()) return "";
  if (line.find('=') == std::string_view::npos) return "; write key = value";
  if (line.find_first_of("\"'") == std::string_view::npos) return "; text goes in quotes";
  return "";
}

}  // namespace

Result<Config> parse(std::string_view text, const std::string& file) {
  if (text.find('\0') != std::string_view::npos) {
    return fail("{}: it is UTF-16 or not text; save it as UTF-8", file);
  }
  if (std::ranges::any_of(split(text, "\n"), [](std::string_view line) {
        return std::ranges::count(line, '.') > kMaxDotsInLine;
      })) {
    return fail("{}: a line has over {} dots", file, kMaxDotsInLine);
  }
  try {
    auto config = read_keys(toml::parse(text));
    if (!config) return fail("{}:{}", file, config.error().message);
    return config;
  } catch (const toml::parse_error& error) {
    const size_t number = error.source().begin.line;
    const std::string_view line = line_at(text, number);
    return fail("{}:{}: cannot read '{}'{} ({})", file, number, printable(line, 80), hint_for(line),
                printable(error.description()));
  }
}

Result<Config> load(const std::optional<std::string>& path) {
  const std::string file = path.value_or(paths::config_file());
  const auto text = os::read_file(file);
  if (text) return parse(*text, file);

  // A link to a shared file that is not mounted is no permission to run on the defaults.
  struct stat link {};
  const bool absent = text.error().errno_value == ENOENT && ::lstat(file.c_str(), &link) != 0;
  if (absent && !path) return Config{};
  return tl::unexpected(text.error());
}

std::uint64_t digest_of_site_file() {
  const std::string text = os::read_file(paths::config_file()).value_or("");
  if (!parse(text, "")) return 0;
  toml::table file = toml::parse(text);
  std::ostringstream settings;
  settings << toml::json_formatter(file.prune());
  return std::hash<std::string>{}(settings.str());
}

}  // namespace ibguard::config

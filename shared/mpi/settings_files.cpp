#include "mpi/settings_files.hpp"

#include <algorithm>
#include <cctype>

#include "base/text.hpp"

namespace ibguard::mpi {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

template <class Visit>
void for_each_line(std::string_view text, const Visit& visit) {
  for (int number = 1; !text.empty(); ++number) {
    const size_t end = std::min(text.find('\n'), text.size());
    visit(text.substr(0, end), number);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
}

std::string_view without_mark(std::string_view text) {
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

// Unlike trim, it leaves a carriage return, as Open MPI does.
std::string_view trim_blanks(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\f\v";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::string_view take_name(std::string_view& line) {
  const auto end = std::ranges::find_if(line, [](unsigned char letter) {
    return std::isalnum(letter) == 0 && letter != '_' && letter != '-' && letter != '.';
  });
  const std::string_view name = line.substr(0, end - line.begin());
  line = trim_blanks(line.substr(name.size()));
  return name;
}

// What follows any block comments at the start of the line.
std::string_view skip_block_comments(std::string_view line, bool& in_comment) {
  for (line = trim_blanks(line); in_comment || line.starts_with("/*");) {
    const size_t end = line.find("*/", in_comment ? 0 : 2);
    in_comment = end == kNowhere;
    if (in_comment) return {};
    line = trim_blanks(line.substr(end + 2));
  }
  return line;
}

}  // namespace

std::vector<Assignment> parse_mca_file(std::string_view text) {
  std::vector<Assignment> assignments;
  bool in_comment = false;
  for_each_line(without_mark(text), [&](std::string_view line, int number) {
    line = skip_block_comments(line, in_comment);
    std::string_view name = take_name(line);
    if (name == "--mca" || name == "-mca") {
      name = take_name(line);
      const bool quoted = line.starts_with('"') || line.starts_with('\'');
      line = quoted ? line.substr(1, line.find(line.front(), 1) - 1)
                    : line.substr(0, line.find_first_of(" \t"));
    } else if (name == "-x") {
      name = "mca_base_env_list";
    } else if (line.starts_with('=')) {
      line = trim_blanks(line.substr(1));
    } else {
      return;
    }
    if (!name.empty()) assignments.push_back({std::string(name), std::string(line), number});
  });
  return assignments;
}

std::vector<Assignment> parse_ucx_file(std::string_view text) {
  std::vector<Assignment> assignments;
  bool conditional = false;
  for_each_line(without_mark(text), [&](std::string_view line, int number) {
    line = trim(line.substr(0, std::min(line.find(" ;"), line.find("\t;"))));
    if (line.starts_with('[')) conditional = false;
    const size_t separator = line.find_first_of("=:");
    if (separator == kNowhere || line.find_first_of("#;[") == 0) return;
    const std::string_view name = trim(line.substr(0, separator));
    const std::string_view value = trim(line.substr(separator + 1));
    if (name.starts_with("UCX_")) {
      assignments.push_back({std::string(name), std::string(value), number, conditional});
    } else if (name == "CPU vendor" || name == "CPU model" || name == "Product name") {
      conditional = conditional || value != "*";
    }
  });
  return assignments;
}

std::vector<Assignment> parse_nccl_file(std::string_view text) {
  std::vector<Assignment> assignments;
  for_each_line(text, [&](std::string_view line, int number) {
    const size_t equals = line.find('=');
    if (equals == kNowhere || !line.starts_with("NCCL_")) return;
    assignments.push_back(
        {std::string(line.substr(0, equals)), std::string(line.substr(equals + 1)), number});
  });
  return assignments;
}

}  // namespace ibguard::mpi

#include "slurm/plugstack.hpp"

#include "base/text.hpp"
#include "os/file.hpp"

namespace ibguard::slurm {
namespace {

constexpr int kMaxStackDepth = 16;

Status add_stacked(const std::string& path, int depth, std::vector<StackedPlugin>& plugins) {
  if (depth > kMaxStackDepth) return fail("{}: include is nested too deeply", path);
  const auto text = os::read_file(path);
  if (!text) return text.error().errno_value == ENOENT ? Status{} : tl::unexpected(text.error());
  for (const std::string_view line : split(*text, "\n")) {
    const auto words = split(line.substr(0, line.find('#')), kWhitespace);
    if (words.size() < 2) continue;
    if (words[0] == "include") {
      for (const std::string& included : os::glob_beside(path, words[1])) {
        IBGUARD_TRY(add_stacked(included, depth + 1, plugins));
      }
    } else if (words[0] == "optional" || words[0] == "required") {
      plugins.push_back({std::string(words[1]), words[0] == "required"});
    }
  }
  return {};
}

}  // namespace

Result<std::vector<StackedPlugin>> read_plugstack(const std::string& path) {
  std::vector<StackedPlugin> plugins;
  IBGUARD_TRY(add_stacked(path, 0, plugins));
  return plugins;
}

}  // namespace ibguard::slurm

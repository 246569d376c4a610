#include "judge/record/accounting_text.hpp"

#include <algorithm>

namespace ibguard::judge {
namespace {

constexpr std::string_view kVerdictMark = "ibguard:";

bool survives_sacctmgr(char letter) {
  return letter >= ' ' && letter <= '~' && (letter < 'A' || letter > 'Z') &&
         std::string_view("\"'\\").find(letter) == std::string_view::npos;
}

// Only a last word that we could have written is ours.
std::string_view without_our_verdict(std::string_view text) {
  const size_t space = text.rfind(' ');
  const std::string_view word = text.substr(space + 1);
  if (!word.starts_with(kVerdictMark) ||
      !enum_from_name<Fabric>(word.substr(kVerdictMark.size()))) {
    return text;
  }
  return text.substr(0, space == std::string_view::npos ? 0 : space);
}

}  // namespace

std::optional<std::string> accounting_text(std::string_view present, Fabric fabric) {
  const std::string_view theirs = without_our_verdict(present);
  if (theirs.starts_with(' ') || !std::ranges::all_of(theirs, survives_sacctmgr)) {
    return std::nullopt;
  }
  return fmt::format("{}{}{}{}", theirs, theirs.empty() ? "" : " ", kVerdictMark, name_of(fabric));
}

}  // namespace ibguard::judge

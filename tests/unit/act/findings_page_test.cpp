#include <gmock/gmock.h>

#include <set>

#include "model/catalogue.hpp"
#include "os/file.hpp"
#include "os/process.hpp"

namespace ibguard {
namespace {

constexpr const char* kFindingsPage = IBGUARD_SOURCE_DIR "/docs/findings.md";

// The page's own introduction, then one table for each group.
std::string with_current_tables(const std::string& page) {
  std::string text = page.substr(0, page.find("\n## "));
  for (const FindingGroup& group : finding_catalogue()) {
    text += fmt::format(
        "\n## {}\n\n| Code | Severity | Fault | Meaning | Remedy |\n|---|---|---|---|---|\n",
        group.title);
    for (const FindingKind* kind : group.kinds) {
      text += fmt::format("| `{}` | {} | {} | {} | {} |\n", kind->code, name_of(kind->severity),
                          name_of(kind->fault), kind->meaning, kind->remedy);
    }
  }
  return text;
}

TEST(FindingsPage, ListsEveryCodeWithItsMeaningAndRemedy) {
  const std::string page = os::read_file(kFindingsPage).value();
  const std::string current = with_current_tables(page);
  if (os::environment_variable("IBGUARD_UPDATE_DOCS")) os::replace_file(kFindingsPage, current);
  EXPECT_TRUE(page == current) << "Run IBGUARD_UPDATE_DOCS=1 ./dev unit act";
}

TEST(FindingsPage, EveryKindInTheHeadersIsInTheCatalogueOnce) {
  std::set<std::string_view> codes;
  for (const FindingGroup& group : finding_catalogue()) {
    for (const FindingKind* kind : group.kinds) {
      EXPECT_TRUE(codes.insert(kind->code).second) << kind->code;
      EXPECT_FALSE(kind->meaning.empty() || kind->remedy.empty()) << kind->code;
    }
  }
  const std::string folder = IBGUARD_SOURCE_DIR "/shared/model/";
  const std::vector<std::string> names = os::list_directory(folder).value();
  size_t declared = 0;
  for (const std::string& name : names) {
    const std::string header = os::read_file(folder + name).value();
    for (const std::string_view line : split(header, "\n")) {
      if (line.starts_with("inline constexpr FindingKind")) ++declared;
    }
  }
  EXPECT_EQ(codes.size(), declared);
}

}  // namespace
}  // namespace ibguard

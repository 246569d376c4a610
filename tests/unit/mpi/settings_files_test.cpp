#include "mpi/settings_files.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace ibguard::mpi {
namespace {

using Lines = std::vector<Assignment>;

TEST(McaFile, KeepsWhatOpenMpiKeeps) {
  EXPECT_EQ(
      parse_mca_file(
          "\xEF\xBB\xBF"
          "a=1\n  b = x y \t\nc = \"q\" # note\nd = tcp\r\n--mca e f\n-mca g 'h i'\nj =\nk=v"),
      (Lines{{"a", "1", 1},
             {"b", "x y", 2},
             {"c", "\"q\" # note", 3},
             {"d", "tcp\r", 4},
             {"e", "f", 5},
             {"g", "h i", 6},
             {"j", "", 7},
             {"k", "v", 8}}));
}

TEST(McaFile, SkipsCommentsAndShellLines) {
  EXPECT_EQ(parse_mca_file("# a=1\n// b=2\n/* c=3\nd=4\n*/ e=5\nexport OMPI_MCA_f=6\n/**/g=7\n"),
            (Lines{{"e", "5", 5}, {"g", "7", 7}}));
}

TEST(UcxFile, ReadsIniWithFilteredSections) {
  EXPECT_EQ(
      parse_ucx_file("UCX_A = rc ; note\r\n; UCX_B=1\nUCX_C=x # kept\n[Some CPU]\nCPU model=Grace\n"
                     "UCX_D=1\n[all]\nCPU vendor=*\nUCX_E=a:1\n"),
      (Lines{{"UCX_A", "rc", 1},
             {"UCX_C", "x # kept", 3},
             {"UCX_D", "1", 6, true},
             {"UCX_E", "a:1", 9}}));
}

TEST(NcclFile, TrimsNothing) {
  EXPECT_EQ(parse_nccl_file("NCCL_A==x \n NCCL_B=1\n#NCCL_C=1\n"), (Lines{{"NCCL_A", "=x ", 1}}));
}

RC_GTEST_PROP(SettingsFiles, AnyTextGivesAssignmentsFromItsOwnLines, ()) {
  const auto pieces = *rc::gen::container<std::vector<std::string>>(
      rc::gen::element<std::string>("\n", "=", " ", "/*", "*/", "--mca", "-x", "'", "\"", "UCX_",
                                    "NCCL_", "a", "[", ";", "\r", "\xff"));
  std::string text;
  for (const std::string& piece : pieces) text += piece;
  for (const auto parse : {parse_mca_file, parse_ucx_file, parse_nccl_file}) {
    for (const Assignment& found : parse(text)) {
      RC_ASSERT(found.line <= std::ranges::count(text, '\n') + 1);
      RC_ASSERT(found.value.find('\n') == std::string::npos);
      RC_ASSERT(text.find(found.value) != std::string::npos);
    }
  }
}

}  // namespace
}  // namespace ibguard::mpi

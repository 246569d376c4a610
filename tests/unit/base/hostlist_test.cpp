#include "base/hostlist.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <set>

namespace ibguard {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(HostList, ExpandsRangesPaddingAndSeveralBrackets) {
  EXPECT_THAT(
      HostList::parse("n[08-10,3], login r[1-2]x[1-2]-ib")->expand(),
      ElementsAre("n08", "n09", "n10", "n3", "login", "r1x1-ib", "r1x2-ib", "r2x1-ib", "r2x2-ib"));
}

TEST(HostList, PaddingIsPartOfTheName) {
  const HostList list = *HostList::parse("gpu[001-128]");
  EXPECT_EQ(list.index_of("gpu017"), 16);
  EXPECT_FALSE(list.contains("gpu17"));
  EXPECT_FALSE(list.contains("gpu129"));
}

TEST(HostList, NamesTheCauseOfARefusal) {
  EXPECT_THAT(HostList::parse("n[1-3").error().message, HasSubstr("never closed"));
  EXPECT_THAT(HostList::parse("n[3-1]").error().message, HasSubstr("rising"));
  EXPECT_THAT(HostList::parse("gpu*").error().message, HasSubstr("not part of a host name"));
  EXPECT_THAT(HostList::parse("n[1-9999]x[1-9999]").error().message, HasSubstr("more than"));
}

TEST(HostList, CompressesNeighbours) {
  EXPECT_EQ(HostList::compress({"n10", "n9", "n1", "head", "n9", "g01", "g02"}),
            "g[01-02],head,n[1,9-10]");
}

RC_GTEST_PROP(HostList, CompressingThenParsingKeepsEveryName, ()) {
  std::vector<std::string> names;
  for (int i = *rc::gen::inRange(1, 60); i > 0; --i) {
    names.push_back(fmt::format("{}{:0{}}", *rc::gen::element<std::string>("n", "r1n", "gpu-"),
                                *rc::gen::inRange(0, 120), *rc::gen::inRange(1, 4)));
  }
  const HostList list = *HostList::parse(HostList::compress(names));
  const auto expanded = list.expand();
  RC_ASSERT(std::set(expanded.begin(), expanded.end()) == std::set(names.begin(), names.end()));
  for (size_t i = 0; i < list.size(); ++i) RC_ASSERT(list.index_of(list.at(i)).value() == i);
}

}  // namespace
}  // namespace ibguard

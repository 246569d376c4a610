#include "base/units.hpp"

#include <gmock/gmock.h>

#include "base/json.hpp"

namespace ibguard {
namespace {

TEST(Units, ReadsARateAsPeopleSpellIt) {
  for (const char* text : {"200", "200G", "200 Gb/s", " 200gbps ", "200 Gbit/s", "HDR", "0.2 Tb/s",
                           "200 Gb/sec (4X HDR)", "200000 Mb/s", "200\u00a0Gb/s", "200 GbE"}) {
    EXPECT_EQ(parse_rate_gbps(text).value_or(0), 200) << text;
  }
}

TEST(Units, RefusesARateThatIsAmbiguousOrNonsense) {
  EXPECT_THAT(parse_rate_gbps("50 GB/s").error().message, testing::HasSubstr("bytes or bits"));
  for (const char* text : {"", "fast", "-1", "0", "1,5 Gb/s", "nan", "200 furlongs"}) {
    EXPECT_FALSE(parse_rate_gbps(text)) << text;
  }
}

TEST(Units, DurationsAndSizesNeedTheirUnit) {
  EXPECT_EQ(parse_duration("1.5 Min").value(), 90s);
  EXPECT_EQ(parse_bytes("64kib").value(), 65536);
  EXPECT_FALSE(parse_duration("15"));
  EXPECT_FALSE(parse_bytes("64"));
  EXPECT_EQ(format_bytes(8'820'000), "8.4 MiB");
}

TEST(Text, ControlCharactersAndLongTextStayOneLine) {
  EXPECT_EQ(printable("a\n\x1b[31m"), "a\\x0a\\x1b[31m");
  EXPECT_EQ(printable("abcdef", 3), "abc...");
}

TEST(Json, RefusesDeepNesting) {
  EXPECT_TRUE(parse_json("[[[1]]]"));
  EXPECT_FALSE(parse_json(std::string(100'000, '[') + std::string(100'000, ']')));
}

}  // namespace
}  // namespace ibguard

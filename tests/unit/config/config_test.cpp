#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "config/config_file.hpp"
#include "os/file.hpp"
#include "support/temporary_directory.hpp"

namespace ibguard {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

Config parsed(const std::string& text) {
  const auto config = config::parse(text, "f");
  EXPECT_TRUE(config) << text << "\n" << config.error().message;
  return config.value_or(Config{});
}

NodeProfile profile_from(const std::string& keys) {
  return profile_of(parsed("[[nodes]]\n" + keys), "gpu007");
}

std::string error_of(const std::string& text) {
  const auto config = config::parse(text, "f");
  return config ? "no error" : config.error().message;
}

std::string source_file(const std::string& path) {
  return os::read_file(IBGUARD_SOURCE_DIR "/" + path).value();
}

TEST(Config, ReadsEveryKey) {
  const Config config = parsed(R"(
    mode = "observe"
    deadline = "20s"
    require_ib_fabrics = ["roce"]
    check = { boot_grace = "1min", adopt_after = "2d", min_memlock = "1 GiB", max_flaps_per_hour = 4 }
    daemons = { controller = "head.example", controller_port = 1, node_port = 2 }
    actions = { drain_cap_percent = 25, command = "/bin/notify" }
    pair = { service_level = 3, traffic_class = 106 }
    patrol = { passes = 5, sustained_for = 0, command = ["nhc", "-t", 60] }
    records = { accounting_field = "admincomment", retention = "1 week", metrics_file = "/m" }
    severity = { Port_Down = "WARNING" })");
  EXPECT_EQ(config.mode, Mode::observe);
  EXPECT_EQ(config.deadline, 20s);
  EXPECT_THAT(config.require_ib_fabrics, ElementsAre(RdmaFabric::roce));
  EXPECT_THAT(config.check, testing::FieldsAre(1min, 48h, 1U << 30, 4));
  EXPECT_THAT(config.daemons, testing::FieldsAre("head.example", 1, 2));
  EXPECT_EQ(config.actions.drain_cap_percent, 25);
  EXPECT_THAT(config.actions.command, ElementsAre("/bin/notify"));
  EXPECT_EQ(config.pair.service_level, 3);
  EXPECT_EQ(config.pair.traffic_class, 106);
  EXPECT_THAT(config.patrol, testing::FieldsAre(5, 0s, ElementsAre("nhc", "-t", "60")));
  EXPECT_THAT(config.records, testing::FieldsAre(AccountingField::admin_comment, 168h, "/m"));
  EXPECT_EQ(config.severity.at("port-down"), Severity::warn);
}

TEST(Config, LaterProfilesWinKeyByKey) {
  const Config config = parsed(
      "[[nodes]]\nports = 1\nmin_rate = 100\n[[nodes]]\nmatch = 'gpu[1-4]'\nports = 8\nmode = "
      "'off'");
  EXPECT_EQ(profile_of(config, "gpu2").ports, 8);
  EXPECT_EQ(profile_of(config, "gpu2").min_rate, 100);
  EXPECT_EQ(profile_of(config, "gpu5").ports, 1);
  EXPECT_EQ(mode_of(config, "gpu2"), Mode::off);
  EXPECT_EQ(mode_of(config, "gpu5"), Mode::enforce);
}

TEST(Config, TakesSpellingsWithOneMeaning) {
  for (const char* text : {"\xef\xbb\xbf[[nodes]]\r\nports = 8\r\n", "[nodes]\nports = 8",
                           "[[Nodes]]\n\tPORTS=' 8 ' # eight", "nodes = [{ ports = 8.0 }]"}) {
    EXPECT_EQ(profile_of(parsed(text), "n").ports, 8) << text;
  }
  for (const std::string rate :
       {"400", "'400G'", "'400 gbit/s'", "'NDR'", "'400 Gb/sec (4X NDR)'"}) {
    EXPECT_EQ(profile_from("min-rate = " + rate).min_rate, 400) << rate;
  }
  for (const std::string link : {"16 GT/s x16", "gen4x16", "PCIe 4.0 x16", "16.0 GT/s PCIe, X16"}) {
    EXPECT_TRUE(profile_from("pcie = '" + link + "'").pcie == (PcieLink{16, 16})) << link;
  }
  for (const std::string hosts : {"'a1, gpu[001-003, 007]'", "'a1 gpu007'", "['a1', 'gpu007']"}) {
    EXPECT_EQ(profile_from("ports = 2\nmatch = " + hosts).ports, 2) << hosts;
  }
  EXPECT_THAT(profile_from("ignore = 'mlx5_[9-10], ib*'").ignore.value(),
              ElementsAre("mlx5_9", "mlx5_10", "ib*"));
  EXPECT_EQ(profile_from("link_layer = 'RoCE'").link_layer, LinkLayer::ethernet);
  EXPECT_EQ(profile_from("ipoib = 'No'").ipoib, false);
}

TEST(Config, RefusalsGiveLineAndCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"prots = 8", "prots: unknown key; [[nodes]] takes match,"},
      {"deadline = '5s'", "deadline: unknown key"},
      {"ports = -1", "not a whole number"},
      {"ports = 1.5", "not a whole number"},
      {"ports = [8]", "not a list"},
      {"min_rate = '50 GB/s'", "bytes or bits"},
      {"min_rate = 200000", "write the unit"},
      {"min_rate = '2,5 Gb/s'", "not a rate"},
      {"min_rate = 400 Gb/s", "text goes in quotes"},
      {"match = \u201cgpu1\u201d", "straight quotes"},
      {"match = ''", "names no host"},
      {"match = 'gpu*'", "not a host list"},
      {"match = 'gpu[1\u20134]'", "character"},
      {"pcie = 4", "not a PCIe link"},
      {"pcie = 'Gen4 x15'", "not a PCIe link"},
      {"mode = 'enforcing'", "not one of enforce, observe, off"},
      {"ports: 8", "key = value"},
      {"; note", "starts with #"},
      {"devices = 'mlx5_[0-99999]'", "over 1024"}};
  for (const auto& [line, cause] : cases) {
    EXPECT_THAT(error_of("\r\n[[nodes]]\r\n" + line), AllOf(StartsWith("f:3: "), HasSubstr(cause)));
  }
  EXPECT_THAT(error_of("deadline = 15"), StartsWith("f:1: deadline: '15' is not a duration"));
  EXPECT_THAT(error_of("mode = 'off'\nMODE = 'enforce'"), HasSubstr("given twice"));
  EXPECT_THAT(error_of("[severity]\nport-dwon = 'warn'"), StartsWith("f:2: port-dwon: no finding"));
  EXPECT_THAT(error_of("[severity]\nunchecked = 'fail'"), HasSubstr("never fails"));
  EXPECT_THAT(error_of("[patrol]\ncommand = 'nhc -t 60'"), HasSubstr("no shell"));
  EXPECT_THAT(error_of("[[nodes]]\nignore = 'a'\nstorage = 'a'"), HasSubstr("two roles"));
  EXPECT_THAT(error_of(std::string("\xff\xfem\0o\0", 6)), HasSubstr("UTF-16"));
}

TEST(Config, RefusesHugeInputAndAMissingNamedFile) {
  std::string deep;
  for (int i = 0; i < 400000; ++i) deep += "a.";
  EXPECT_THAT(error_of(deep + "a = 1"), HasSubstr("dots"));
  const test::TemporaryDirectory folder;
  EXPECT_FALSE(config::load(folder / "absent"));
  EXPECT_FALSE(config::load(folder.write("huge", std::string(2 << 20, '#'))));
}

TEST(Config, ShippedExampleIsValidAndAllItsKeysAreInTheManual) {
  const std::string example = source_file("packaging/ibguard.toml");
  const std::string manual = source_file("docs/configuration.md");
  EXPECT_TRUE(parsed(example).nodes.empty());
  std::string enabled;
  for (const std::string_view line : split(example, "\n")) {
    if (line.starts_with("# ")) continue;
    enabled += std::string(line.substr(1)) + "\n";
    if (line[1] == '[' || line.starts_with("#firmware")) continue;
    EXPECT_THAT(manual, HasSubstr(fmt::format("`{}`", split(line, "# ").at(0))));
  }
  const Config config = parsed(enabled);
  EXPECT_EQ(config.deadline, Config{}.deadline);
  EXPECT_EQ(config.check.min_memlock, Config{}.check.min_memlock);
  EXPECT_EQ(config.records.retention, Config{}.records.retention);
  EXPECT_EQ(profile_of(config, "gpu128").ports, 8);
}

TEST(Config, AnyDamageGivesAConfigOrAnErrorThatNamesTheFile) {
  EXPECT_TRUE(rc::check([](const std::vector<std::pair<std::uint8_t, char>>& edits) {
    std::string text =
        "mode = 'off'\n[[nodes]]\nmatch = 'n[1-4]'\nmin_rate = '200 Gb/s'\npcie = 'x8'";
    for (size_t i = 0; i < std::min<size_t>(edits.size(), 3); ++i) {
      text[edits[i].first % text.size()] = edits[i].second;
    }
    const auto config = config::parse(text, "f");
    if (!config) RC_ASSERT(config.error().message.starts_with("f:"));
  }));
}

}  // namespace
}  // namespace ibguard

#include "flows/record/report_lookup.hpp"

#include "command.hpp"
#include "output.hpp"
#include "render/report.hpp"

namespace ibguard::cli {
namespace {

enum class ReportFormat { table, json, csv, html, prometheus };
IBGUARD_ENUM_NAMES(ReportFormat, "table", "json", "csv", "html", "prometheus")

class ReportCommand : public Command {
 public:
  std::vector<Option> options() override {
    return {{"--since", "How long ago, such as 30d, or a date; 7d by default", &since_, "TIME"},
            {"--until", "The same for the end; now by default", &until_, "TIME"},
            {"--format", "table, json, csv, html or prometheus", &format_, "FORMAT"}};
  }

  Result<int> run() override {
    const auto format = enum_from_name<ReportFormat>(format_.value_or(json ? "json" : "table"));
    if (!format) {
      return fail("--format must be one of {}, not '{}'",
                  fmt::join(enum_names(ReportFormat{}), ", "), printable(*format_, 40));
    }
    if (json && format != ReportFormat::json) return fail("--json contradicts --format");

    const UnixTime now = unix_now();
    store::Period period{IBGUARD_TRY(flows::parse_report_time(since_.value_or("7d"), now)), now};
    if (until_) period.until = IBGUARD_TRY(flows::parse_report_time(*until_, now));
    const Report report = IBGUARD_TRY(
        flows::fetch_report(flows::load_site_on_any_host(), period, Deadline::in(2min)));
    switch (*format) {
      case ReportFormat::table:
        fmt::print("{}", render::report_table(report));
        break;
      case ReportFormat::json:
        print_json(report);
        break;
      case ReportFormat::csv:
        fmt::print("{}", render::report_csv(report));
        break;
      case ReportFormat::html:
        fmt::print("{}", render::report_html(report));
        break;
      case ReportFormat::prometheus:
        fmt::print("{}", render::report_metrics(report));
        break;
    }
    return 0;
  }

 private:
  std::optional<std::string> since_;
  std::optional<std::string> until_;
  std::optional<std::string> format_;
};

const Registration<ReportCommand> kReportCommand("report",
                                                 "Sum up the site's fabric use and drains");

}  // namespace
}  // namespace ibguard::cli

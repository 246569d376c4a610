#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/report.hpp"

namespace ibguard::render {

// A report as lists of one shape, from which the table, the CSV and the page are all made.
struct ReportSection {
  struct Line {
    std::string name;
    std::uint64_t count = 0;
    std::optional<double> node_hours;
    std::string detail;
  };

  std::string key;
  std::string title;
  std::string name_heading;
  std::string count_heading;
  std::string detail_heading;
  std::vector<Line> lines;

  // The headings, then the lines. Node-hours are a column only where lines have them.
  std::vector<std::vector<std::string>> cells() const;
};

std::vector<ReportSection> report_sections(const Report& report);

// "1,234" or "0.25"
std::string format_amount(double amount);

}  // namespace ibguard::render

#include <fmt/format.h>

#include "render/report.hpp"
#include "render/report_sections.hpp"
#include "render/table.hpp"

namespace ibguard::render {
namespace {

constexpr size_t kMaxCsvCellBytes = 1 << 16;

std::string csv_cell(std::string_view raw) {
  const std::string text = printable(raw, kMaxCsvCellBytes);
  const size_t first = text.find_first_not_of(' ');
  const bool formula = first != std::string::npos &&
                       std::string_view("=+-@").find(text[first]) != std::string_view::npos;
  std::string cell = formula ? "\"'" : "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

}  // namespace

std::string report_table(const Report& report) {
  std::string text = fmt::format("Runs that ended from {} to {}\n", format_local_time(report.since),
                                 format_local_time(report.until));
  for (const ReportSection& section : report_sections(report)) {
    text += section.lines.empty() ? fmt::format("\n{}: none\n", section.title)
                                  : fmt::format("\n{}\n{}", section.title, table(section.cells()));
  }
  return text;
}

std::string report_csv(const Report& report) {
  std::string text = "section,name,count,node_hours,detail\r\n";
  for (const ReportSection& section : report_sections(report)) {
    for (const ReportSection::Line& line : section.lines) {
      text += fmt::format("{},{},{},{},{}\r\n", section.key, csv_cell(line.name), line.count,
                          line.node_hours ? fmt::format("{:.3f}", *line.node_hours) : "",
                          csv_cell(line.detail));
    }
  }
  return text;
}

}  // namespace ibguard::render

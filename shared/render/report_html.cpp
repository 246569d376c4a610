#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/units.hpp"
#include "render/report.hpp"
#include "render/report_sections.hpp"

namespace ibguard::render {
namespace {

constexpr std::string_view kPageHead = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>ibguard report</title>
<style>
body { font: 14px/1.45 system-ui, sans-serif; color: #1c2430; background: #f3f5f8; margin: 0 auto;
  padding: 24px; max-width: 1180px }
h1 { font-size: 22px; margin: 0 } h2 { font-size: 15px; margin: 0 0 10px }
p { color: #566173; margin: 2px 0 }
.tiles, .lists { display: grid; gap: 14px; margin: 14px 0 }
.tiles { grid-template-columns: repeat(auto-fit, minmax(160px, 1fr)) }
.lists { grid-template-columns: repeat(auto-fit, minmax(min(460px, 100%), 1fr)) }
section { background: #fff; border: 1px solid #dde2ea; border-radius: 8px; padding: 14px 16px;
  overflow-x: auto }
.tiles b { font-size: 26px }
table { border-collapse: collapse; width: 100% }
th { color: #566173; font-weight: 500; white-space: nowrap }
th, td { text-align: left; padding: 4px 12px 4px 0; border-bottom: 1px solid #edf0f4 }
td { overflow-wrap: anywhere }
.number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }
.bar { width: 20% } .bar div { height: 9px; min-width: 1px; border-radius: 2px }
.key { margin-right: 16px; white-space: nowrap }
.key i { display: inline-block; width: 10px; height: 10px; margin-right: 5px; border-radius: 2px }
svg text { font-size: 12px; fill: #566173 } svg line { stroke: #e4e8ee }
.bar div, .key i { background: var(--colour, #64748b) } rect { fill: var(--colour) }
.infiniband { --colour: #1f63b5 } .roce { --colour: #4aa3df } .rdma { --colour: #1b9e8a }
.ipoib { --colour: #f0a33a } .tcp, .user, .program { --colour: #d4502a }
.mixed { --colour: #9467bd } .none { --colour: #cbd2dc } .unknown { --colour: #7b8594 }
</style></head><body>
)";

std::string html_text(std::string_view raw) {
  std::string text;
  for (const char letter : printable(raw, 300)) {
    if (std::string_view("&<>\"'").find(letter) == std::string_view::npos) {
      text += letter;
    } else {
      text += fmt::format("&#{};", static_cast<int>(letter));
    }
  }
  return text;
}

std::string headline_tiles(const Report& report) {
  double rdma = 0;
  double fallback = 0;
  double networked = 0;
  std::uint64_t drains = 0;
  for (const FabricUse& use : report.fabrics) {
    if (use.fabric <= Fabric::rdma) rdma += use.node_hours;
    if (is_fallback(use.fabric)) fallback += use.node_hours;
    if (use.fabric < Fabric::none) networked += use.node_hours;
  }
  for (const ActionCount& each : report.drains) drains += each.count;
  const auto tile = [](const std::string& figure, std::string_view label) {
    return fmt::format("<section><b>{}</b><p>{}</p></section>", figure, label);
  };
  return "<div class=\"tiles\">" +
         tile(networked > 0 ? fmt::format("{:.1f}%", 100 * rdma / networked) : "&ndash;",
              "of communicating node-hours on RDMA") +
         tile(format_amount(rdma), "node-hours on RDMA") +
         tile(format_amount(fallback), "node-hours on TCP or IPoIB") +
         tile(std::to_string(drains), "drains") + "</div>\n";
}

// 1, 2 or 5 times a power of ten, and at least `least`.
double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (power * factor >= least) return power * factor;
  }
  return power * 10;
}

std::string timeline_chart(const Report& report) {
  constexpr double kLeft = 60;
  constexpr double kWidth = 1080;
  constexpr double kBottom = 200;
  constexpr double kHeight = 188;
  constexpr size_t kTimeLabels = 5;

  std::vector<double> totals;
  for (const FabricUse& use : report.fabrics) {
    totals.resize(std::max(totals.size(), use.timeline.size()));
    for (size_t i = 0; i < use.timeline.size(); ++i) totals[i] += use.timeline[i];
  }
  const double highest = totals.empty() ? 0 : std::ranges::max(totals);
  if (highest <= 0) return "<p>No run ended in this period.</p>";
  const double step = round_step(std::max(highest / 5, 0.01));
  const int steps = static_cast<int>(std::ceil(highest / step));
  const double scale = kHeight / (step * steps);
  const double column = kWidth / static_cast<double>(totals.size());
  const auto left_of = [column](size_t i) { return kLeft + column * static_cast<double>(i); };
  const auto time_of = [&report](size_t i) {
    return format_local_time(report.since + static_cast<UnixTime>(i) * report.interval_seconds)
        .substr(0, 16);
  };

  std::string svg = R"(<svg viewBox="0 0 1145 226" role="img" aria-label="Node-hours over time">)";
  for (int i = 0; i <= steps; ++i) {
    svg += fmt::format(R"(<line x1="{0}" x2="{1}" y1="{2:.1f}" y2="{2:.1f}"/>)"
                       R"(<text x="{3}" y="{2:.1f}" dy="4" text-anchor="end">{4}</text>)",
                       kLeft, kLeft + kWidth, kBottom - i * step * scale, kLeft - 8,
                       i == 0 ? "0" : format_amount(i * step));
  }
  for (size_t i = 0; i + totals.size() / 8 < totals.size(); i += totals.size() / kTimeLabels + 1) {
    svg +=
        fmt::format(R"(<text x="{:.1f}" y="{}">{}</text>)", left_of(i), kBottom + 18, time_of(i));
  }
  std::string keys;
  std::vector<double> tops(totals.size(), kBottom);
  for (const FabricUse& use : report.fabrics) {
    if (use.node_hours <= 0) continue;
    keys += fmt::format(R"(<span class="key {0}"><i></i>{0}</span> )", name_of(use.fabric));
    for (size_t i = 0; i < use.timeline.size(); ++i) {
      if (use.timeline[i] <= 0) continue;
      tops[i] -= use.timeline[i] * scale;
      svg += fmt::format(
          R"(<rect class="{0}" x="{1:.1f}" y="{2:.1f}" width="{3:.1f}" height="{4:.1f}">)"
          "<title>{5}, {0}: {6} node-hours</title></rect>\n",
          name_of(use.fabric), left_of(i), tops[i], column * 0.85, use.timeline[i] * scale,
          time_of(i), format_amount(use.timeline[i]));
    }
  }
  return fmt::format("{}</svg><p>{}</p>", svg, keys);
}

std::string section_html(const ReportSection& section) {
  std::string html = fmt::format("<section class=\"{}\"><h2>{}</h2>", section.key, section.title);
  if (section.lines.empty()) return html + "<p>None.</p></section>\n";
  const auto size_of = [](const ReportSection::Line& line) {
    return line.node_hours.value_or(static_cast<double>(line.count));
  };
  const double largest = size_of(*std::ranges::max_element(section.lines, {}, size_of));

  html += "<table>";
  const auto rows = section.cells();
  for (size_t row = 0; row < rows.size(); ++row) {
    const std::string_view tag = row == 0 ? "th" : "td";
    html += "<tr>";
    for (size_t i = 0; i + 1 < rows[row].size(); ++i) {
      html += fmt::format("<{0}{1}>{2}</{0}>", tag, i == 0 ? "" : " class=\"number\"",
                          html_text(rows[row][i]));
    }
    if (row == 0) {
      html += "<th></th>";
    } else {
      const ReportSection::Line& line = section.lines[row - 1];
      html += fmt::format(R"(<td class="bar {}"><div style="width:{:.1f}%"></div></td>)",
                          section.key == "fabric" ? html_text(line.name) : "",
                          largest > 0 ? 100 * size_of(line) / largest : 0);
    }
    html += fmt::format("<{0}>{1}</{0}></tr>\n", tag, html_text(rows[row].back()));
  }
  return html + "</table></section>\n";
}

}  // namespace

std::string report_html(const Report& report) {
  std::string html = fmt::format(
      "{}<h1>ibguard report</h1><p>Runs that ended from {} to {}</p>\n{}"
      "<section><h2>Node-hours in each {}</h2>{}</section>\n<div class=\"lists\">",
      kPageHead, format_local_time(report.since), format_local_time(report.until),
      headline_tiles(report), format_duration(report.interval_seconds * 1s),
      timeline_chart(report));
  for (const ReportSection& section : report_sections(report)) html += section_html(section);
  return html + "</div></body></html>\n";
}

}  // namespace ibguard::render

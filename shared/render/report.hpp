#pragma once

#include <string>

#include "model/report.hpp"

namespace ibguard::render {

std::string report_table(const Report& report);

// One header for all sections. A cell that a spreadsheet would run as a formula starts with '.
std::string report_csv(const Report& report);

// One page that needs no other file and runs no script.
std::string report_html(const Report& report);

// For node_exporter's textfile collector.
std::string report_metrics(const Report& report);

}  // namespace ibguard::render

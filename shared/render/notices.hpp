#pragma once

#include <string>

#include "model/record.hpp"

// The meter's lines for a job's output, without the "ibguard: " before them.
namespace ibguard::render {

std::string link_notice(const std::string& node, const LinkChange& change);
std::string fallback_notice(const std::string& node, const Traffic& bytes);
std::string stop_notice(const std::string& node, const Traffic& bytes);

// "job 12 used tcp, not RDMA: 16 MiB by TCP between its nodes"
std::string verdict_line(const Record& record);

// The verdict line, and where to read more if there is reason to.
std::string closing_line(const Record& record);

}  // namespace ibguard::render

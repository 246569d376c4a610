#pragma once

#include "judge/pair/survey.hpp"

namespace ibguard::cli {

// One line on standard error that rewrites itself on a terminal; elsewhere, a line every 2 s.
void show_probe_progress(size_t done, size_t planned);

// Prints the tests, the findings and the nodes to exclude, and returns the exit status.
int report_probe(const judge::PairSurvey& survey, bool json);

}  // namespace ibguard::cli

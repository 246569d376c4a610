#pragma once

#include <array>

#include "model/finding.hpp"

namespace ibguard::findings {

inline constexpr FindingKind kUnchecked{
    "unchecked",
    Severity::unknown,
    Fault::ibguard,
    "not checked",
    "ibguard itself failed, ran out of time or could not read its config. The job runs.",
    "Run `ibguard check` on the node, and read ibguard's lines in its syslog."};

inline constexpr FindingKind kRequirementUnmet{
    "requirement-unmet",
    Severity::fail,
    Fault::user,
    "does not meet --require-ib",
    "The node is healthy, but by design has no RDMA port of the fabric or rate that the job needs.",
    "Submit to a partition with such ports, or ask for a lower rate."};

inline constexpr FindingKind kReturnCommandFailed{
    "return-command-failed",
    Severity::unknown,
    Fault::site,
    "did not pass",
    "A drained node passed ibguard's checks, but `patrol.command` failed, so it stays drained.",
    "Run that command on the node and fix what it reports."};

inline constexpr std::array kGuardFindings = {&kUnchecked, &kRequirementUnmet,
                                              &kReturnCommandFailed};

}  // namespace ibguard::findings

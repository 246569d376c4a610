#pragma once

#include <string_view>

// The requests that ibguardctld's record service answers.
namespace ibguard::flows {

// A Share. The reply lists those of its flows' addresses that belong to the job's nodes.
inline constexpr std::string_view kShareMessage = "record.share";

// {"job": ID, "closing": bool}. The reply is a JobHistory.
inline constexpr std::string_view kJobMessage = "record.job";

// {"since": TIME, "until": TIME}. The reply is a Report.
inline constexpr std::string_view kReportMessage = "record.report";

}  // namespace ibguard::flows

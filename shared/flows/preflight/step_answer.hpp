#pragma once

#include <functional>
#include <string>

#include "flows/preflight/step_check.hpp"
#include "flows/site.hpp"

namespace ibguard::flows {

// Whether this node is the one to give the message with this key; an error if nobody can say.
using Claim = std::function<Result<bool>(const std::string& key)>;

// What the plugin is to change, say and record.
StepAnswer answer_for(const StepRequest& request, StepCheck check, const Config& config,
                      const Claim& claim);

// The whole pre-flight. It answers by the site's deadline whatever hangs.
StepAnswer run_preflight(const StepRequest& request, const Site& site);

}  // namespace ibguard::flows

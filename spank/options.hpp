#pragma once

#include "hook.hpp"
#include "model/job.hpp"

namespace ibguard::spank {

Status register_options(spank_t spank);

// In a client: hands the options to the prolog and to job_submit.lua.
Status export_options(spank_t spank);

// In slurmstepd, from init_post_opt on: the job's options and this step's own, whichever is
// stricter.
JobOptions step_options(spank_t spank);

// In slurmstepd, from init_post_opt on: the prolog's note, read once. Null where ibguard is off.
const RunNote* run_note(spank_t spank);

}  // namespace ibguard::spank

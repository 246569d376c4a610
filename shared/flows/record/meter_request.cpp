// Apart from step_meter.cpp, so that the plugin links no eBPF code.
#include "base/json.hpp"
#include "flows/record/step_meter.hpp"

namespace ibguard::flows {

IBGUARD_DEFINE_JSON(MeterRequest, job, job_name, pid, has_output, announces_fallback,
                    stops_fallback);

}  // namespace ibguard::flows

#pragma once

#include "judge/mpi/prediction.hpp"

namespace ibguard::judge {

// The probe is one rank alone, so it shows which adapters the library opens, but not whether a
// peer could be reached without them: that part comes from the prediction.
Transport transport_by_probe(const MpiSnapshot& snapshot, const Prediction& prediction,
                             const ProbeReport& report);

}  // namespace ibguard::judge

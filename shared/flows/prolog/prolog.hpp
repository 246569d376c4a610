#pragma once

namespace ibguard::flows {

// Guards the job that slurmd's environment names, and leaves its RunNote. Returns by the
// configured deadline, whatever happens.
void run_prolog();

}  // namespace ibguard::flows

#pragma once

#include "hook.hpp"

// In the order of their hooks. Each does nothing where it has nothing to do.
namespace ibguard::spank {

// In srun: tells the nodes what the mpirun that started it will run, and lets them answer.
Status serve_mpirun();

// In slurmstepd, before Slurm takes plugins' options out of the environment.
void look_for_container(spank_t spank);

// In slurmstepd, before it forks the tasks.
Status prepare_preflight(spank_t spank);

// In each task, as root.
Status open_journal(spank_t spank);

// In each task, as the user. Does not return if the step is refused.
Status preflight_task(spank_t spank);

}  // namespace ibguard::spank

#include "hook.hpp"
#include "options.hpp"
#include "preflight.hpp"

// SPANK_PLUGIN defines constants, which C++ would keep to this file.
#pragma GCC visibility push(default)
extern "C" {
extern const char plugin_name[];
extern const char plugin_type[];
extern const unsigned int plugin_version;
extern const unsigned int spank_plugin_version;
SPANK_PLUGIN(ibguard, 1)
}
#pragma GCC visibility pop

using namespace ibguard;

int slurm_spank_init(spank_t handle, int /*count*/, char** /*arguments*/) {
  return spank::guarded("init", [&]() -> Status {
    if (spank_context() == S_CTX_SLURMD || spank_context() == S_CTX_JOB_SCRIPT) return {};
    if (spank_remote(handle) != 0) spank::look_for_container(handle);
    return spank::register_options(handle);
  });
}

int slurm_spank_init_post_opt(spank_t handle, int /*count*/, char** /*arguments*/) {
  return spank::guarded("init_post_opt", [&]() -> Status {
    if (spank_remote(handle) == 0) {
      IBGUARD_TRY(spank::export_options(handle));
      return spank_context() == S_CTX_LOCAL ? spank::serve_mpirun() : Status{};
    }
    spank::remember_step(handle);
    return spank::prepare_preflight(handle);
  });
}

int slurm_spank_local_user_init(spank_t handle, int /*count*/, char** /*arguments*/) {
  return spank::guarded("local_user_init", [&]() -> Status {
    spank::remember_step(handle);
    return {};
  });
}

int slurm_spank_task_init_privileged(spank_t handle, int /*count*/, char** /*arguments*/) {
  return spank::guarded("task_init_privileged", [&] { return spank::open_journal(handle); });
}

int slurm_spank_task_init(spank_t handle, int /*count*/, char** /*arguments*/) {
  return spank::guarded("task_init", [&] { return spank::preflight_task(handle); });
}

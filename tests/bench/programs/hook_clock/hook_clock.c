// Two SPANK plugins, listed just before and just after ibguard's. The second appends the time
// that each of ibguard's hooks took, in nanoseconds, to /tmp/hook-times.
#include <dlfcn.h>
#include <fcntl.h>
#include <slurm/spank.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static long now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000L + now.tv_nsec;
}

static void mark(const char* hook);

// Slurm loads the plugins in their order, so the time between these two is ibguard's loading.
__attribute__((constructor)) static void loaded(void) { mark("load"); }

#ifdef IS_AFTER
SPANK_PLUGIN(hook_clock_after, 1)

static void mark(const char* hook) {
  const long end = now_ns();
  void* before = dlopen("/usr/local/bin/hook_clock_before.so", RTLD_LAZY | RTLD_NOLOAD);
  const long* start = dlsym(before, "hook_clock_start");
  const int times = open("/tmp/hook-times", O_WRONLY | O_APPEND | O_CLOEXEC);
  dprintf(times, "%s %ld\n", hook, end - *start);
  close(times);
}
#else
SPANK_PLUGIN(hook_clock_before, 1)

long hook_clock_start;

static void mark(const char* hook) {
  (void)hook;
  hook_clock_start = now_ns();
}
#endif

#define TIMED(hook)                                                \
  int slurm_spank_##hook(spank_t spank, int count, char** words) { \
    (void)spank, (void)count, (void)words;                         \
    mark(#hook);                                                   \
    return 0;                                                      \
  }

TIMED(init)
TIMED(init_post_opt)
TIMED(local_user_init)
TIMED(user_init)
TIMED(task_init_privileged)
TIMED(task_init)
TIMED(task_post_fork)
TIMED(task_exit)
TIMED(exit)

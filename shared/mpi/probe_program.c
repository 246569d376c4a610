// ibguard-mpi-probe LIBMPI   initialises that library as a lone rank, and says what it opened
// ibguard-mpi-probe          says whether libibverbs can open an adapter
// Our lines start with "ibguard-probe", since the libraries print too.
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

// The start of mca_base_component_t, the same from Open MPI 2 to 5.
struct mca_component {
  int mca_version[3];
  char project[16];
  int project_version[3];
  char type[32];
  int type_version[3];
  char name[64];
};

static void say(const char* key, const char* value) {
  printf("\nibguard-probe %s %s\n", key, value);
}

static void report_adapters(void) {
  static const char* const kAdapters[] = {"/dev/infiniband/uverbs", "/dev/hfi1", "/dev/ipath",
                                          "/dev/cxi"};
  DIR* descriptors = opendir("/proc/self/fd");
  if (descriptors == NULL) _exit(0);
  for (const struct dirent* entry; (entry = readdir(descriptors)) != NULL;) {
    char target[256] = "";
    if (readlinkat(dirfd(descriptors), entry->d_name, target, sizeof target - 1) < 0) continue;
    for (size_t i = 0; i < sizeof kAdapters / sizeof *kAdapters; ++i) {
      if (strncmp(target, kAdapters[i], strlen(kAdapters[i])) == 0) say("adapter", target);
    }
  }
  closedir(descriptors);
}

// Open MPI unloads the components that it does not use.
static int report_openib(struct dl_phdr_info* library, size_t size, void* unused) {
  (void)size;
  (void)unused;
  if (strstr(library->dlpi_name, "/mca_btl_openib.so") != NULL) say("openib", "loaded");
  return 0;
}

// The library's own context is out of reach, but a second one gets the same resources.
static void report_ucx(void) {
  void* ucp = dlopen("libucp.so.0", RTLD_LAZY | RTLD_NOLOAD);
  if (ucp == NULL) return;
  int (*read_config)(const char*, const char*, void**) = dlsym(ucp, "ucp_config_read");
  int (*init)(unsigned, unsigned, const void*, void*, void**) = dlsym(ucp, "ucp_init_version");
  void (*print_info)(void*, FILE*) = dlsym(ucp, "ucp_context_print_info");
  void (*get_version)(unsigned*, unsigned*, unsigned*) = dlsym(ucp, "ucp_get_version");
  if (!read_config || !init || !print_info || !get_version) return;

  const uint64_t tag_matching_only[32] = {1, 1};  // ucp_params_t: field_mask, features
  unsigned version[3];
  void* config = NULL;
  void* context = NULL;
  get_version(&version[0], &version[1], &version[2]);
  if (read_config("MPI", NULL, &config) != 0) return;
  if (init(version[0], version[1], tag_matching_only, config, &context) != 0) return;
  say("ucx", "resources");
  print_info(context, stdout);
}

static void probe_mpi(const char* path) {
  void* mpi = dlopen(path, RTLD_LAZY | RTLD_GLOBAL);
  int (*init)(int*, char***) = mpi != NULL ? dlsym(mpi, "MPI_Init") : NULL;
  if (init == NULL) {
    fprintf(stderr, "%s\n", dlerror());
    return;
  }
  say("loaded", path);
  if (init(NULL, NULL) != 0) _exit(1);
  report_adapters();
  const struct mca_component* pml = dlsym(mpi, "mca_pml_base_selected_component");
  const int has_pml = pml != NULL && strcmp(pml->type, "pml") == 0;
  if (has_pml) say("pml", pml->name);
  dl_iterate_phdr(report_openib, NULL);
  say("initialised", "yes");
  if (!has_pml || strcmp(pml->name, "ucx") == 0) report_ucx();
}

static void probe_verbs(void) {
  void* verbs = dlopen("libibverbs.so.1", RTLD_LAZY | RTLD_GLOBAL);
  if (verbs == NULL) {
    say("fault", dlerror());
    return;
  }
  void** (*list_devices)(int*) = dlsym(verbs, "ibv_get_device_list");
  void* (*open_device)(void*) = dlsym(verbs, "ibv_open_device");
  int count = 0;
  void** devices = list_devices(&count);
  for (int i = 0; i < count; ++i) {
    if (open_device(devices[i]) != NULL) return;
  }
  const char* cause = count > 0 ? strerror(errno) : "it lists no device";
  Dl_info library;
  if (dladdr(list_devices, &library) == 0) return;
  printf("\nibguard-probe fault %s: %s\n", library.dli_fname, cause);
}

int main(int argc, char** argv) {
  // By this name the traffic meter knows that the open adapter is not the job's.
  prctl(PR_SET_NAME, "ibguard-step");
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  setvbuf(stdout, NULL, _IOLBF, 0);
  if (argc > 1) {
    probe_mpi(argv[1]);
  } else {
    probe_verbs();
  }
  // UCX can hang in MPI_Finalize and in its exit handlers.
  _exit(0);
}

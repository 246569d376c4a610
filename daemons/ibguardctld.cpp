#include "flows/daemon/daemon.hpp"
#include "flows/daemon/services.hpp"
#include "os/paths.hpp"

int main(int argc, char** argv) {
  using namespace ibguard;
  flows::run_daemon("ibguardctld", {argv, argv + argc}, paths::kDatabaseDir,
                    flows::serve_controller);
}

#include "flows/daemon/daemon.hpp"
#include "flows/daemon/services.hpp"
#include "os/paths.hpp"

int main(int argc, char** argv) {
  using namespace ibguard;
  flows::run_daemon("ibguardd", {argv, argv + argc}, paths::kSpoolDir, flows::serve_node);
}

#include <cstdlib>
#include <exception>

#include "flows/prolog/prolog.hpp"
#include "os/log.hpp"

// Any status but 0 makes Slurm drain the node.
int main() {
  try {
    ibguard::log::start("ibguard-prolog");
    ibguard::flows::run_prolog();
  } catch (const std::exception& error) {
    ibguard::log::error("{}", error.what());
  }
  std::_Exit(0);
}

#pragma once

#include <string>
#include <vector>

#include "base/result.hpp"

namespace ibguard::slurm {

struct StackedPlugin {
  std::string path;  // a bare name is looked up in PluginDir
  bool required = false;
};

// The plugins in a plugstack.conf and the files that it includes. An absent file lists none.
Result<std::vector<StackedPlugin>> read_plugstack(const std::string& path);

}  // namespace ibguard::slurm

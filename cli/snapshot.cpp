#include "command.hpp"
#include "flows/check/record_node.hpp"
#include "output.hpp"

namespace ibguard::cli {
namespace {

class SnapshotCommand : public Command {
 public:
  std::vector<Option> options() override {
    return {{"folder", "A new folder; ibguard-NODE by default", &folder_, "DIR"}};
  }

  Result<int> run() override {
    const flows::Site site = flows::load_site();
    const std::string folder = folder_.value_or("ibguard-" + site.node);
    IBGUARD_TRY(flows::record_node(site, "", folder));
    if (json) {
      print_json({{"node", site.node}, {"sysroot", folder}});
    } else {
      fmt::print("Recorded. Judge it with: ibguard check --node {} --sysroot {}\n",
                 printable(site.node), printable(folder));
    }
    return 0;
  }

 private:
  std::optional<std::string> folder_;
};

const Registration<SnapshotCommand> kSnapshot("snapshot", "Record this node for check --sysroot");

}  // namespace
}  // namespace ibguard::cli

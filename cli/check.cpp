#include "command.hpp"
#include "node_options.hpp"

namespace ibguard::cli {
namespace {

class CheckCommand : public Command {
 public:
  std::vector<Option> options() override { return node_.options(); }

  Result<int> run() override {
    const flows::Site site = IBGUARD_TRY(node_.site());
    return report_node(site, flows::check_node(site, node_.for_check(site)), json);
  }

 private:
  NodeOptions node_;
};

const Registration<CheckCommand> kCheck("check", "Judge this node's RDMA adapters");

}  // namespace
}  // namespace ibguard::cli

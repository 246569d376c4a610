#include "command.hpp"
#include "node_options.hpp"

namespace ibguard::cli {
namespace {

class AcceptCommand : public Command {
 public:
  std::vector<Option> options() override { return node_.options(); }

  Result<int> run() override {
    const flows::Site site = IBGUARD_TRY(node_.site());
    flows::NodeCheckOptions options = node_.for_check(site);
    if (!options.keep_history) {
      return fail("{}", node_.sysroot ? "a recording's baseline needs --state DIR"
                                      : "only root can change this node's baseline");
    }
    options.accept = true;
    const flows::NodeCheck check = flows::check_node(site, options);
    if (!json && check.was_read()) fmt::print("The baseline of {} is now:\n\n", site.node);
    return report_node(site, check, json);
  }

 private:
  NodeOptions node_;
};

const Registration<AcceptCommand> kAccept("accept", "Take this node's hardware today as normal");

}  // namespace
}  // namespace ibguard::cli

#include "flows/doctor/doctor.hpp"

#include "command.hpp"
#include "output.hpp"

namespace ibguard::cli {
namespace {

class DoctorCommand final : public Command {
 public:
  std::vector<Option> options() override {
    return {{"hostlist", "Nodes to ask; all that are up by default", &hosts_, "HOSTLIST"}};
  }

  Result<int> run() override {
    std::optional<HostList> nodes;
    if (hosts_) nodes = IBGUARD_TRY(HostList::parse(*hosts_));
    const std::vector<Finding> found =
        IBGUARD_TRY(flows::examine_installation(flows::load_site_on_any_host(), nodes));
    return json ? report_as_json(found) : report_as_text(found);
  }

 private:
  std::optional<std::string> hosts_;
};

const Registration<DoctorCommand> kDoctor("doctor",
                                          "Check the installation, and say what to add or change");

}  // namespace
}  // namespace ibguard::cli

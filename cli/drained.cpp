#include "command.hpp"
#include "flows/daemon_calls.hpp"
#include "output.hpp"
#include "render/drains.hpp"

namespace ibguard::cli {
namespace {

class DrainedCommand final : public Command {
 public:
  Result<int> run() override {
    const Json reply = IBGUARD_TRY(
        flows::ask_controller(flows::load_site_on_any_host(), "drained", {}, Deadline::in(30s)));
    if (json) {
      print_json(reply);
      return 0;
    }
    fmt::print("{}", render::drains(reply.at("nodes").get<std::vector<Drain>>(),
                                    render::colour_of_stdout()));
    for (const Json& held : reply.at("held_jobs")) {
      fmt::print("Job {} is held: {}\n", held.at("job").get<std::uint32_t>(),
                 printable(held.at("reason").get<std::string>()));
    }
    return 0;
  }
};

const Registration<DrainedCommand> kDrained(
    "drained", "List the nodes that ibguard drained: since when, the evidence, the remedy");

}  // namespace
}  // namespace ibguard::cli

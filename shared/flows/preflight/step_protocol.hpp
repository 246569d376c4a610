#pragma once

#include <map>
#include <string>
#include <vector>

#include "flows/preflight/journal.hpp"
#include "model/job.hpp"
#include "model/mpi.hpp"

// What the plugin and `ibguard-step preflight` say to each other.
namespace ibguard::flows {

// srun puts the command of the mpirun that started it here, as JSON.
inline constexpr const char* kMpirunVariable = "IBGUARD_MPIRUN";
// What --require-ib set in an environment, as JSON, so that it is not taken for the user's own.
inline constexpr const char* kRepairVariable = "IBGUARD_REPAIR";

struct StepRequest {
  RunNote job;
  JobOptions options;
  std::uint32_t step = 0;
  bool batch = false;
  std::uint32_t nodes = 1;
  std::uint32_t tasks = 1;
  bool first_node = true;
  std::vector<std::string> command;
  Environment environment;
  Journal journal;
};
IBGUARD_DECLARE_JSON(StepRequest);

struct StepAnswer {
  Environment set;
  std::vector<std::string> unset;
  std::map<std::string, std::vector<std::string>> messages;  // their keys are in `news.said`
  bool stop = false;  // without a message, another node is giving the reason
  Journal news;
};
IBGUARD_DECLARE_JSON(StepAnswer);

Environment parse_environment(const std::vector<std::string>& entries);

// The variables that still hold what the batch step's repair gave them.
Environment inherited_repair(const Environment& environment);

// Takes the batch step's repair back, which was meant for mpirun alone.
std::vector<std::string> undo_inherited_repair(const Environment& environment);

// The same for the same news, whichever program it is about.
std::string message_key(const Finding& finding);

// Lets the step run as it is.
StepAnswer answer_unchecked(const StepRequest& request, const std::string& why);

// Notes that the program is unchecked, and says so if the user required RDMA.
void mention_unchecked(const StepRequest& request, const Finding& finding, StepAnswer& answer);

}  // namespace ibguard::flows

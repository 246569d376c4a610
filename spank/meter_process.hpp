#pragma once

#include <future>
#include <memory>

#include "flows/record/step_meter.hpp"
#include "os/file.hpp"

namespace ibguard::spank {

// `ibguard-step meter` for this step, and a thread that passes its notices to the user.
class MeterProcess {
 public:
  // Returns once the meter is counting, so that the step's first packet is seen.
  static Result<std::unique_ptr<MeterProcess>> start(const flows::MeterRequest& request);
  ~MeterProcess();

  // False if the meter was killed or stuck before it had saved and sent everything.
  bool finish();

 private:
  struct Relay;
  MeterProcess(pid_t pid, std::unique_ptr<Relay> relay);
  void abandon();

  pid_t pid_;
  std::unique_ptr<Relay> relay_;
  std::future<bool> relayed_;
};

}  // namespace ibguard::spank

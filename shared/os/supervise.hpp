#pragma once

#include <functional>

#include "base/result.hpp"
#include "base/time.hpp"

namespace ibguard::os {

// Changes the time limit, which still counts from the start.
using SetTimeLimit = std::function<void(Duration)>;

// Runs `work` in a forked process, and returns when it is done, has crashed or is out of time,
// or when this process is asked to end. A thread stuck in a driver keeps its whole process from
// exiting, so only a second process can keep a deadline. Call it before starting any thread.
Status run_supervised(Duration time_limit, const std::function<void(const SetTimeLimit&)>& work);

}  // namespace ibguard::os

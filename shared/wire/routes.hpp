#pragma once

#include <sys/types.h>

#include <any>
#include <functional>
#include <map>
#include <string>

#include "base/json.hpp"

namespace ibguard::wire {

struct Request {
  Json body;
  uid_t uid = 0;
  bool privileged = false;  // root or SlurmUser
  std::any& session;        // a handler's own state; it lives as long as the connection
};

// Call it once, from any thread, now or later, but not after the server is destroyed.
using Respond = std::function<void(const Result<Json>&)>;

enum class Access { privileged, any_user };

// `handle` runs on a worker thread, and may block or throw.
struct Route {
  Access access = Access::privileged;
  std::function<void(Request&, Respond)> handle;
};
using Routes = std::map<std::string, Route, std::less<>>;

// A route that answers with what `answer` returns.
inline Route answering(Access access, std::function<Result<Json>(Request&)> answer) {
  return {access, [answer = std::move(answer)](Request& request, const Respond& respond) {
            respond(answer(request));
          }};
}

}  // namespace ibguard::wire

#pragma once

#include <cstdint>
#include <memory>

#include "base/result.hpp"
#include "wire/credential.hpp"
#include "wire/routes.hpp"

namespace ibguard::wire {

struct ServerOptions {
  Trust trust;
  std::uint16_t port = 0;  // any free one if 0
  size_t workers = 8;
};

// Authenticates requests and hands them to their routes. It never wakes while nobody calls.
class Server {
 public:
  static Result<std::unique_ptr<Server>> listen(ServerOptions options, Routes routes);
  virtual ~Server() = default;

  virtual std::uint16_t port() const = 0;

  // Until `stop`, SIGTERM or SIGINT.
  virtual void run() = 0;
  virtual void stop() = 0;
};

}  // namespace ibguard::wire

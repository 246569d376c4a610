#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/json.hpp"
#include "base/time.hpp"
#include "wire/credential.hpp"

namespace ibguard::wire {

// A connection to one of our daemons. Errors carry ETIMEDOUT at the deadline, ECONNREFUSED where
// nothing listens, and EREMOTE where the daemon answered with an error. After any but the last,
// the connection is of no more use.
class Client {
 public:
  // `handshake_limit` starts once the host's name is resolved.
  static Result<Client> connect(const Trust& trust, const std::string& host, std::uint16_t port,
                                Deadline deadline, Duration handshake_limit = 1h);
  Client(Client&&) noexcept;
  Client& operator=(Client&&) noexcept;
  ~Client();

  // `send` then `receive` lets the caller work while the daemon does.
  Status send(std::string_view type, Json body, Deadline deadline);
  Result<Json> receive(Deadline deadline);
  Result<Json> call(std::string_view type, Json body, Deadline deadline);

 private:
  struct Connection;
  explicit Client(std::unique_ptr<Connection> connection);
  std::unique_ptr<Connection> connection_;
};

}  // namespace ibguard::wire

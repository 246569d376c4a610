#include "wire/client.hpp"

#include <sys/random.h>

#include <asio/connect.hpp>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/read.hpp>
#include <asio/write.hpp>

#include "os/threads.hpp"
#include "wire/message.hpp"

namespace ibguard::wire {
namespace {

using Endpoints = std::vector<asio::ip::tcp::endpoint>;

// getaddrinfo cannot be cancelled, so it gets a thread that can be left behind.
Result<Endpoints> resolve(const std::string& host, std::uint16_t port, Deadline deadline) {
  asio::error_code not_numeric;
  const auto address = asio::ip::make_address(host, not_numeric);
  if (!not_numeric) return Endpoints{{address, port}};

  auto lookup = os::start_detached([host, port]() -> Result<Endpoints> {
    asio::io_context io;
    asio::error_code error;
    const auto found = asio::ip::tcp::resolver(io).resolve(
        host, std::to_string(port), asio::ip::tcp::resolver::numeric_service, error);
    if (error) return fail("cannot resolve {}: {}", host, error.message());
    return Endpoints(found.begin(), found.end());
  });
  return os::await(lookup, deadline).value_or(fail_errno(ETIMEDOUT, "cannot resolve {}", host));
}

}  // namespace

struct Client::Connection {
  Trust trust;
  std::string name;
  asio::io_context io{1};
  asio::ip::tcp::socket socket{io};
  std::uint64_t nonce = 0;

  // Runs the one operation that `start` begins, until it ends or the deadline passes.
  template <class Start>
  Status complete(Deadline deadline, Start start) {
    std::optional<asio::error_code> outcome;
    start([&outcome](asio::error_code error, const auto&) { outcome = error; });
    io.restart();
    io.run_until(deadline.at());
    io.poll();
    if (!outcome) {
      asio::error_code ignored;
      socket.close(ignored);
      io.restart();
      io.run();
      return fail_errno(ETIMEDOUT, "{}", name);
    }
    if (*outcome == asio::error::eof) return fail_errno(ECONNRESET, "{}", name);
    if (*outcome) return fail_errno(outcome->value(), "{}", name);
    return {};
  }

  Result<std::string> read(size_t size, Deadline deadline) {
    std::string bytes(size, '\0');
    IBGUARD_TRY(complete(deadline,
                         [&](auto done) { asio::async_read(socket, asio::buffer(bytes), done); }));
    return bytes;
  }

  Result<std::string> read_payload(Deadline deadline) {
    const size_t length = IBGUARD_TRY(read(kHeaderBytes, deadline).and_then(parse_frame_length));
    const std::string credential = IBGUARD_TRY(read(length, deadline));
    Authenticated reply = IBGUARD_TRY(unseal(trust, credential));
    // Any user can listen on our port while the daemon is down.
    if (!trust.privileged(reply.uid)) {
      return fail("{} answers as uid {}, not as root or SlurmUser", name, reply.uid);
    }
    return std::move(reply.payload);
  }
};

Client::Client(std::unique_ptr<Connection> connection) : connection_(std::move(connection)) {}
Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

Result<Client> Client::connect(const Trust& trust, const std::string& host, std::uint16_t port,
                               Deadline deadline, Duration handshake_limit) {
  const Endpoints endpoints = IBGUARD_TRY(resolve(host, port, deadline));
  auto connection = std::make_unique<Connection>();
  connection->trust = trust;
  connection->name = fmt::format("{}:{}", host, port);
  IBGUARD_TRY(connection->complete(deadline.within(handshake_limit), [&](auto done) {
    asio::async_connect(connection->socket, endpoints, done);
  }));
  asio::error_code ignored;
  connection->socket.set_option(asio::ip::tcp::no_delay(true), ignored);
  return Client(std::move(connection));
}

Status Client::send(std::string_view type, Json body, Deadline deadline) {
  Connection& connection = *connection_;
  if (::getrandom(&connection.nonce, sizeof connection.nonce, 0) < 0) {
    return fail_errno(errno, "cannot make a nonce");
  }
  const std::string payload =
      encode_request({connection.nonce, std::string(type), std::move(body)});
  if (payload.size() > kMaxPayloadBytes) return fail_errno(EMSGSIZE, "cannot send {}", type);
  const std::string frame = IBGUARD_TRY(seal(connection.trust, payload).map(make_frame));
  return connection.complete(deadline, [&](auto done) {
    asio::async_write(connection.socket, asio::buffer(frame), done);
  });
}

Result<Json> Client::receive(Deadline deadline) {
  std::string text;
  for (std::uint32_t index = 0; text.size() <= kMaxReplyBytes; ++index) {
    const std::string payload = IBGUARD_TRY(connection_->read_payload(deadline));
    const ReplyPart part = IBGUARD_TRY(parse_reply_part(payload));
    if (part.nonce != connection_->nonce || part.index != index) {
      return fail("{} answered another request", connection_->name);
    }
    text += part.text;
    if (part.last) return parse_reply(text);
  }
  return fail_errno(EMSGSIZE, "{}", connection_->name);
}

Result<Json> Client::call(std::string_view type, Json body, Deadline deadline) {
  IBGUARD_TRY(send(type, std::move(body), deadline));
  return receive(deadline);
}

}  // namespace ibguard::wire

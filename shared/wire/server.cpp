#include "wire/server.hpp"

#include <sys/resource.h>

#include <array>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/ip/v6_only.hpp>
#include <asio/post.hpp>
#include <asio/read.hpp>
#include <asio/signal_set.hpp>
#include <asio/steady_timer.hpp>
#include <asio/thread_pool.hpp>
#include <asio/write.hpp>
#include <atomic>

#include "base/time.hpp"
#include "os/log.hpp"
#include "wire/message.hpp"

namespace ibguard::wire {
namespace {

using asio::ip::tcp;

constexpr Duration kStrangerTimeout = 3s;  // to send a whole request
constexpr Duration kTrustedTimeout = 60s;  // between the requests of one check
constexpr Duration kWriteTimeout = 30s;
constexpr size_t kMaxBufferedBytes = 64 << 20;  // of large requests, over all connections
constexpr size_t kSmallRequestBytes = 16 << 10;
constexpr size_t kAuthenticators = 4;

// What all connections share. Sockets are touched only on the thread that runs `io`.
struct Service {
  ServerOptions options;
  Routes routes;
  std::atomic<size_t> buffered_bytes = 0;
  std::atomic<UnixTime> last_refusal_logged = 0;
  std::atomic<bool> closing = false;
  asio::io_context io{1};
  asio::thread_pool authenticators{kAuthenticators};
  // Ordinary users have their own workers, so that they cannot delay a prolog.
  asio::thread_pool user_workers{2};
  asio::thread_pool workers{options.workers};
};

class Caller : public std::enable_shared_from_this<Caller> {
 public:
  Caller(Service& service, tcp::socket socket)
      : service_(service), socket_(std::move(socket)), timer_(service.io) {
    asio::error_code ignored;
    socket_.set_option(tcp::no_delay(true), ignored);
    address_ = socket_.remote_endpoint(ignored).address();
  }
  Caller(const Caller&) = delete;
  Caller& operator=(const Caller&) = delete;

  ~Caller() {
    service_.buffered_bytes -= reserved_bytes_;
    // A session may hold a device, which can be slow to close.
    if (session_.has_value() && !service_.closing) {
      asio::post(service_.workers, [session = std::move(session_)] {});
    }
  }

  void read_request() {
    close_after(trusted_ ? kTrustedTimeout : kStrangerTimeout);
    buffer_.clear();
    read(kHeaderBytes, &Caller::on_header);
  }

 private:
  void close_after(Duration timeout) {
    timer_.expires_after(timeout);
    timer_.async_wait([weak = weak_from_this()](asio::error_code cancelled) {
      const auto self = weak.lock();
      if (self && !cancelled) self->socket_.close(cancelled);
    });
  }

  void read(size_t size, void (Caller::*next)()) {
    buffer_.append(size, '\0');
    asio::async_read(socket_, asio::buffer(buffer_) + (buffer_.size() - size),
                     [self = shared_from_this(), next](asio::error_code error, size_t) {
                       if (!error) (*self.*next)();
                     });
  }

  void on_header() {
    const auto length = parse_frame_length(buffer_);
    if (!length) return log_refusal(length.error().message);
    frame_bytes_ = *length;
    buffer_.clear();
    read_piece();
  }

  // The buffer at most doubles, so that a length merely claimed costs us nothing.
  void read_piece() {
    if (buffer_.size() == frame_bytes_) return on_credential();
    const size_t piece =
        std::min(frame_bytes_ - buffer_.size(), std::max(buffer_.size(), kSmallRequestBytes));
    if (!buffer_.empty()) {
      reserved_bytes_ += piece;
      service_.buffered_bytes += piece;
      if (service_.buffered_bytes > kMaxBufferedBytes) return log_refusal("too busy");
    }
    read(piece, &Caller::read_piece);
  }

  void on_credential() {
    timer_.cancel();
    asio::post(service_.authenticators, [self = shared_from_this()] { self->authenticate(); });
  }

  // A caller without a valid credential is told nothing.
  void authenticate() {
    const auto caller = unseal(service_.options.trust, buffer_);
    buffer_.clear();
    buffer_.shrink_to_fit();
    service_.buffered_bytes -= std::exchange(reserved_bytes_, 0);
    if (!caller) return log_refusal(caller.error().message);
    auto message = parse_request(caller->payload);
    if (!message) return log_refusal(message.error().message);
    nonce_ = message->nonce;
    trusted_ = service_.options.trust.privileged(caller->uid);

    const auto route = service_.routes.find(message->type);
    if (route == service_.routes.end()) {
      return respond(fail("unknown request '{}'", printable(message->type, 64)));
    }
    if (route->second.access == Access::privileged && !trusted_) {
      log_refusal(fmt::format("uid {} may not ask for {}", caller->uid, route->first));
      return respond(fail("only root or SlurmUser may ask for {}", route->first));
    }
    asio::post(trusted_ ? service_.workers : service_.user_workers,
               [self = shared_from_this(), &chosen = route->second, uid = caller->uid,
                body = std::move(message->body)]() mutable {
                 self->dispatch(chosen, {std::move(body), uid, self->trusted_, self->session_});
               });
  }

  void dispatch(const Route& route, Request request) {
    try {
      route.handle(request, [self = shared_from_this()](const Result<Json>& reply) {
        self->respond(reply);
      });
    } catch (const std::exception& error) {
      respond(fail("bad request: {}", error.what()));
    }
  }

  // Sealing waits for munged, so it is not left to whichever thread responds.
  void respond(const Result<Json>& reply) {
    asio::post(service_.authenticators,
               [self = shared_from_this(), text = encode_reply(reply)] { self->seal_reply(text); });
  }

  void seal_reply(std::string_view text) {
    buffer_.clear();
    for (std::uint32_t index = 0; !text.empty(); ++index) {
      const std::string_view piece = text.substr(0, kMaxPayloadBytes);
      text.remove_prefix(piece.size());
      const auto sealed =
          seal(service_.options.trust, encode_reply_part({nonce_, index, text.empty(), piece}));
      if (!sealed) return log::error("cannot reply: {}", sealed.error().message);
      buffer_ += make_frame(*sealed);
    }
    asio::post(service_.io, [self = shared_from_this()] { self->write_reply(); });
  }

  void write_reply() {
    close_after(kWriteTimeout);
    asio::async_write(socket_, asio::buffer(buffer_),
                      [self = shared_from_this()](asio::error_code error, size_t) {
                        if (!error) self->read_request();
                      });
  }

  // At most one line a second, so that a stranger cannot fill the log.
  void log_refusal(std::string_view cause) {
    const UnixTime now = unix_now();
    if (service_.last_refusal_logged.exchange(now) == now) return;
    log::warning("refused a request from {}: {}", address_.to_string(), cause);
  }

  Service& service_;
  tcp::socket socket_;
  asio::steady_timer timer_;
  asio::ip::address address_;
  std::string buffer_;
  size_t frame_bytes_ = 0;
  size_t reserved_bytes_ = 0;
  std::uint64_t nonce_ = 0;
  bool trusted_ = false;
  std::any session_;
};

class TcpServer final : public Server {
 public:
  TcpServer(ServerOptions options, Routes routes)
      : service_{std::move(options), std::move(routes)} {
    asio::error_code no_ipv6;
    acceptor_.open(tcp::v6(), no_ipv6);
    if (no_ipv6) {
      acceptor_.open(tcp::v4());
    } else {
      acceptor_.set_option(asio::ip::v6_only(false));
    }
    acceptor_.set_option(tcp::acceptor::reuse_address(true));
    acceptor_.bind({no_ipv6 ? tcp::v4() : tcp::v6(), service_.options.port});
    acceptor_.listen(1 << 16);  // the kernel lowers it to somaxconn
  }

  // The pools hand work to one another, so all must end before any is destroyed.
  ~TcpServer() override {
    service_.closing = true;
    const std::array pools{&service_.authenticators, &service_.user_workers, &service_.workers};
    for (asio::thread_pool* pool : pools) pool->stop();
    for (asio::thread_pool* pool : pools) pool->join();
  }

  std::uint16_t port() const override { return acceptor_.local_endpoint().port(); }

  void run() override {
    asio::signal_set signals(service_.io, SIGTERM, SIGINT);
    signals.async_wait([this](asio::error_code, int) { stop(); });
    accept();
    service_.io.run();
  }

  void stop() override { service_.io.stop(); }

 private:
  void accept() {
    acceptor_.async_accept([this](asio::error_code error, tcp::socket socket) {
      if (!error) {
        std::make_shared<Caller>(service_, std::move(socket))->read_request();
        return accept();
      }
      // Out of descriptors, most likely: callers wait in the backlog until some close.
      pause_.expires_after(50ms);
      pause_.async_wait([this](asio::error_code) { accept(); });
    });
  }

  Service service_;
  tcp::acceptor acceptor_{service_.io};
  asio::steady_timer pause_{service_.io};
};

// All nodes of a large job call at once.
void raise_descriptor_limit() {
  rlimit files{};
  ::getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 16384));
  ::setrlimit(RLIMIT_NOFILE, &files);
}

}  // namespace

Result<std::unique_ptr<Server>> Server::listen(ServerOptions options, Routes routes) {
  raise_descriptor_limit();
  const std::uint16_t port = options.port;
  try {
    return std::make_unique<TcpServer>(std::move(options), std::move(routes));
  } catch (const std::system_error& error) {
    return fail_errno(error.code().value(), "cannot listen on port {}", port);
  }
}

}  // namespace ibguard::wire

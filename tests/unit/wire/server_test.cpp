// A real server and client on loopback, with a munged of their own.
#include "wire/server.hpp"

#include <gmock/gmock.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "os/file.hpp"
#include "os/threads.hpp"
#include "private_munged.hpp"
#include "wire/client.hpp"
#include "wire/message.hpp"

namespace ibguard::wire {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

constexpr uid_t kOrdinaryUser = 54321;
constexpr Duration kAmpleTime = 20s;

template <class Condition>
bool eventually(const Condition& holds) {
  const Deadline deadline = Deadline::in(kAmpleTime);
  while (!holds() && !deadline.passed()) std::this_thread::sleep_for(5ms);
  return holds();
}

class Wire : public testing::Test {
 protected:
  Wire() {
    Routes routes;
    routes["echo"] = answering(Access::privileged, [this](Request& request) {
      ++echoes;
      return request.body;
    });
    routes["who"] = answering(Access::any_user, [](Request& request) {
      return Json::array({request.uid, request.privileged});
    });
    routes["repeat"] = answering(Access::privileged, [](Request& request) {
      return Json(std::string(request.body.get<size_t>(), 'x'));
    });
    routes["hold"] = answering(Access::privileged, [this](Request& request) {
      const bool held = request.session.has_value();
      request.session = resource;
      return Json(held);
    });
    routes["drop"] = {Access::privileged, [](Request&, const Respond&) {}};
    routes["later"] = {Access::privileged, [this](Request&, Respond respond) {
                         postponed.set_value(std::move(respond));
                       }};
    server = Server::listen({trust}, std::move(routes)).value();
    running = std::thread([this] { server->run(); });
  }

  ~Wire() override {
    server->stop();
    running.join();
  }

  Client connect() const {
    return Client::connect(trust, "127.0.0.1", server->port(), Deadline::in(kAmpleTime)).value();
  }
  Result<Json> call(std::string_view type, Json body = {}) const {
    return connect().call(type, std::move(body), Deadline::in(kAmpleTime));
  }

  os::Fd send_raw(std::string_view bytes) const {
    os::Fd socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const sockaddr_in address{AF_INET, htons(server->port()), {htonl(INADDR_LOOPBACK)}};
    EXPECT_EQ(::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address),
              0);
    ::send(socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    return socket;
  }

  // The first bytes that come back: none if the server hung up.
  static std::string first_answer(const os::Fd& socket) {
    pollfd readable{socket.get(), POLLIN, 0};
    if (::poll(&readable, 1, static_cast<int>(kAmpleTime.count())) != 1) return "still open";
    std::string bytes(4, '\0');
    bytes.resize(static_cast<size_t>(std::max<ssize_t>(0, ::read(socket.get(), bytes.data(), 4))));
    return bytes;
  }

  static std::string echo_frame(const Trust& sealer) {
    return make_frame(seal(sealer, encode_request({1, "echo", 7})).value());
  }

  test::PrivateMunged munged{'k'};
  Trust trust{::geteuid(), munged.socket()};
  std::atomic<int> echoes = 0;
  std::shared_ptr<int> resource = std::make_shared<int>();
  std::unique_ptr<Server> server;
  std::promise<Respond> postponed;
  std::thread running;
};

TEST_F(Wire, CarriesManyCallsOnManyConnections) {
  std::vector<int> callers(40);
  const auto sums = os::map_in_parallel(callers, [this](int) {
    Client client = connect();
    int sum = 0;
    for (int i = 1; i <= 4; ++i)
      sum += client.call("echo", i, Deadline::in(kAmpleTime)).value().get<int>();
    return sum;
  });
  EXPECT_THAT(sums, testing::Each(10));
}

TEST_F(Wire, ALongReplyComesInPartsAndALongRequestIsRefused) {
  EXPECT_EQ(call("repeat", 3 * kMaxPayloadBytes).value().get<std::string>().size(),
            3 * kMaxPayloadBytes);
  EXPECT_TRUE(call("echo", std::string(kMaxPayloadBytes - 100, 'x')));
  EXPECT_EQ(call("echo", std::string(kMaxPayloadBytes, 'x')).error().errno_value, EMSGSIZE);
}

TEST_F(Wire, AnUnknownOrBadRequestGetsAnErrorAndTheConnectionLives) {
  Client client = connect();
  const Deadline deadline = Deadline::in(kAmpleTime);
  EXPECT_THAT(client.call("nope", {}, deadline).error().message, HasSubstr("unknown request"));
  EXPECT_EQ(client.call("repeat", "text", deadline).error().errno_value, EREMOTE);
  EXPECT_EQ(client.call("echo", 1, deadline), Json(1));
}

TEST_F(Wire, ASessionLivesAsLongAsItsConnection) {
  {
    Client client = connect();
    EXPECT_EQ(client.call("hold", {}, Deadline::in(kAmpleTime)), Json(false));
    EXPECT_EQ(client.call("hold", {}, Deadline::in(kAmpleTime)), Json(true));
    EXPECT_EQ(resource.use_count(), 2);
  }
  EXPECT_TRUE(eventually([this] { return resource.use_count() == 1; }));
}

TEST_F(Wire, AnAnswerMayComeLaterOrNever) {
  Client client = connect();
  ASSERT_TRUE(client.send("later", {}, Deadline::in(kAmpleTime)));
  postponed.get_future().get()(Json("done"));
  EXPECT_EQ(client.receive(Deadline::in(kAmpleTime)), Json("done"));
  EXPECT_EQ(client.receive(Deadline::in(20ms)).error().errno_value, ETIMEDOUT);
  EXPECT_EQ(call("drop").error().errno_value, ECONNRESET);
}

TEST_F(Wire, AMissingOrForeignCredentialIsToldNothing) {
  const test::PrivateMunged other_cluster('o');
  for (const std::string& bytes : {make_frame(""), make_frame(encode_request({1, "echo", 7})),
                                   echo_frame({0, other_cluster.socket()})}) {
    EXPECT_EQ(first_answer(send_raw(bytes)), "");
  }
  EXPECT_EQ(echoes, 0);
}

TEST_F(Wire, AReplayedCredentialIsRefused) {
  const std::string frame = echo_frame(trust);
  EXPECT_EQ(first_answer(send_raw(frame)), "IBG1");
  EXPECT_EQ(first_answer(send_raw(frame)), "");
  EXPECT_EQ(echoes, 1);
}

TEST_F(Wire, AnOrdinaryUserGetsOnlyWhatIsOpenToAll) {
  if (::geteuid() != 0) GTEST_SKIP() << "only root can act as another user";
  std::thread([this] {
    // The bare system call changes this thread alone.
    ASSERT_EQ(::syscall(SYS_setresuid, -1, kOrdinaryUser, -1), 0);
    EXPECT_THAT(call("echo").error().message, HasSubstr("only root or SlurmUser"));
    EXPECT_EQ(call("who"), Json::array({kOrdinaryUser, false}));
  }).join();
  EXPECT_EQ(echoes, 0);
}

TEST_F(Wire, OversizedTruncatedAndSlowRequestsLeakNothingAndDelayNobody) {
  ASSERT_TRUE(call("echo"));
  const auto descriptors = [] { return os::list_directory("/proc/self/fd")->size(); };
  const size_t before = descriptors();
  {
    std::vector<os::Fd> callers;
    for (int i = 0; i < 70; ++i) {
      for (const std::string& bytes :
           {"IBG1\xff\xff\xff\xff"s, "IBG1\0\x10\0\0MUNGE:"s, "IB"s, ""s}) {
        callers.push_back(send_raw(bytes));
      }
    }
    EXPECT_TRUE(call("echo", std::string(100'000, 'x')));
    for (const os::Fd& caller : callers) ASSERT_EQ(first_answer(caller), "");
  }
  EXPECT_TRUE(eventually([&] { return descriptors() <= before; }));
  EXPECT_EQ(echoes, 2);
}

TEST_F(Wire, ABusyPortAndAClosedOneAreNamed) {
  EXPECT_EQ(Server::listen({trust, server->port()}, {}).error().errno_value, EADDRINUSE);
  const std::uint16_t closed = Server::listen({trust}, {}).value()->port();
  EXPECT_EQ(
      Client::connect(trust, "localhost", closed, Deadline::in(kAmpleTime)).error().errno_value,
      ECONNREFUSED);
}

}  // namespace
}  // namespace ibguard::wire

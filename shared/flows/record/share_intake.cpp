#include "flows/record/share_intake.hpp"

#include "flows/record/settle.hpp"
#include "os/log.hpp"

namespace ibguard::flows {
namespace {

// Other users of the database, such as a prolog's request, wait for no more than this many.
constexpr size_t kSharesPerTransaction = 256;

Json peer_addresses(store::Database& database, const Share& share) {
  Json addresses = Json::array();
  if (share.last) return addresses;
  const judge::IsPeer is_peer = peers_among(database, share.nodes);
  for (const Flow& flow : share.usage.flows) {
    if (is_peer(flow.address)) addresses.push_back(flow.address);
  }
  return addresses;
}

}  // namespace

ShareIntake::ShareIntake(store::Database& database)
    : database_(database), task_([this] {
        store_waiting();
        return std::nullopt;
      }) {}

void ShareIntake::add(Share share, wire::Respond respond) {
  const std::scoped_lock alone(mutex_);
  waiting_.push_back({std::move(share), std::move(respond)});
  task_.wake();
}

void ShareIntake::store_waiting() {
  std::vector<Waiting> taken;
  {
    const std::scoped_lock alone(mutex_);
    taken.swap(waiting_);
  }
  for (std::span rest(taken); !rest.empty();) {
    const size_t count = std::min(rest.size(), kSharesPerTransaction);
    store_batch(rest.first(count));
    rest = rest.subspan(count);
  }
}

void ShareIntake::store_batch(std::span<Waiting> batch) {
  const UnixTime now = unix_now();
  const Status stored = database_.transaction([&]() -> Status {
    for (const Waiting& each : batch) {
      const auto completed = IBGUARD_TRY(store::add_share(database_, each.share, now));
      if (completed) IBGUARD_TRY(settle_run(database_, *completed, now));
    }
    return {};
  });
  if (!stored) log::error("cannot store records: {}", stored.error().message);
  for (const Waiting& each : batch) {
    each.respond(stored.map([&] { return peer_addresses(database_, each.share); }));
  }
}

}  // namespace ibguard::flows

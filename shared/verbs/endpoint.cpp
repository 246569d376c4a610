#include "verbs/endpoint.hpp"

#include <set>
#include <stdexcept>

#include "os/threads.hpp"
#include "verbs/port_query.hpp"
#include "verbs/queue_pair.hpp"
#include "verbs/speed.hpp"
#include "verbs/transfer.hpp"

namespace ibguard::verbs {
namespace {

struct PreparedPort {
  PortOffer offer;
  std::unique_ptr<QueuePair> queue;
};

Result<PreparedPort> prepare_port(Devices& devices, const ComputePort& port, Effort effort) {
  // EFA has no RC, iWARP connects only through rdma_cm, and on Omni-Path jobs use PSM.
  if (port.fabric == RdmaFabric::rdma) return fail_errno(EOPNOTSUPP, "{}", port.name);
  if (effort == Effort::deep) move_near(port.device);

  const auto context = IBGUARD_TRY(devices.open(port.device));
  PreparedPort prepared{IBGUARD_TRY(query_port(context.get(), port))};
  prepared.queue = IBGUARD_TRY(QueuePair::create(context, port.number, buffer_bytes_for(effort)));
  prepared.offer.queue = prepared.queue->target();
  return prepared;
}

// A queue pair must not be used by two threads.
void require_distinct(const std::vector<std::string>& ports) {
  if (std::set(ports.begin(), ports.end()).size() != ports.size()) {
    throw std::invalid_argument("a port is named twice");
  }
}

}  // namespace

Endpoint::Endpoint(std::shared_ptr<Devices> devices, const std::vector<ComputePort>& ports,
                   Effort effort)
    : devices_(std::move(devices)), effort_(effort) {
  auto all = os::map_in_parallel(
      ports, [this](const ComputePort& port) { return prepare_port(*devices_, port, effort_); });
  for (Result<PreparedPort>& prepared : all) {
    if (prepared) {
      const ComputePort& port = prepared->offer.port;
      rails_[port.name] = {port.device, std::move(prepared->queue)};
      offer_.ports.push_back(std::move(prepared->offer));
    } else if (prepared.error().errno_value == EOPNOTSUPP) {
      offer_.without_rc = true;
    } else {
      offer_.problem = prepared.error().message;
    }
  }
}

Endpoint::~Endpoint() = default;

std::vector<Transfer> Endpoint::connect(const std::vector<RailPath>& paths) {
  std::vector<std::string> ports;
  std::ranges::transform(paths, std::back_inserter(ports), &RailPath::port);
  require_distinct(ports);
  return os::map_in_parallel(paths, [this](const RailPath& path) {
    return connect_queue(*rails_.at(path.port).queue, path, effort_);
  });
}

std::vector<Transfer> Endpoint::drive(const std::vector<std::string>& ports) {
  require_distinct(ports);
  return os::map_in_parallel(ports, [this](const std::string& port) {
    const Rail& rail = rails_.at(port);
    if (effort_ == Effort::deep) move_near(rail.device);
    return exchange_data(*rail.queue, effort_);
  });
}

std::vector<Transfer> Endpoint::confirm(const std::vector<std::string>& ports) {
  return os::map_in_parallel(ports, [this](const std::string& port) {
    if (rails_.at(port).queue->port_is_active()) return Transfer{Outcome::passed};
    return Transfer{Outcome::inconclusive, port + " went down"};
  });
}

}  // namespace ibguard::verbs

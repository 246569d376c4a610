#include "flows/pair/end_session.hpp"

#include "os/threads.hpp"

namespace ibguard::flows {

Json EndSession::take_step(PairStep step, const Json& body) {
  if ((step == PairStep::offer) == (endpoint_ != nullptr)) {
    throw std::invalid_argument("an offer comes first, and once");
  }
  switch (step) {
    case PairStep::offer:
      endpoint_ = std::make_unique<verbs::Endpoint>(devices_, ports_, body.get<Effort>());
      return endpoint_->offer();
    case PairStep::connect:
      return endpoint_->connect(body.get<std::vector<RailPath>>());
    case PairStep::drive:
      return endpoint_->drive(body.get<std::vector<std::string>>());
    case PairStep::confirm:
      break;
  }
  return endpoint_->confirm(body.get<std::vector<std::string>>());
}

Result<Json> EndSession::answer(PairStep step, const Json& body) {
  const std::scoped_lock lock(mutex_);
  try {
    return take_step(step, body);
  } catch (const std::exception& error) {
    return fail("{}: {}", name_of(step), error.what());
  }
}

Result<Json> EndSession::answer_by(Deadline deadline, PairStep step, const Json& body) {
  auto reply = os::start_detached(
      [self = shared_from_this(), step, body] { return self->answer(step, body); });
  return os::await(reply, deadline).value_or(fail("{} ran out of time", name_of(step)));
}

void close_in_background(std::shared_ptr<EndSession> session) {
  if (session) std::thread([last = std::move(session)] {}).detach();
}

}  // namespace ibguard::flows

// Feeds any bytes to all that parses what another host sent: frames, requests, replies, and the
// pair check's offers, which go on into the choice of rails and addresses.
#include <cstdint>
#include <cstdlib>

#include "judge/pair/rails.hpp"
#include "wire/message.hpp"

namespace ibguard {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

void parse_bodies(const Json& body) {
  (void)json_as<std::vector<RailPath>>(body);
  (void)json_as<std::vector<Transfer>>(body);
  if (const auto offers = json_as<std::array<Offer, 2>>(body)) {
    const auto& [a, b] = *offers;
    require(judge::plan_rails(a, b, {}).size() <= std::min(a.ports.size(), b.ports.size()));
  }
}

void parse_everything(std::string_view bytes) {
  if (const auto length = wire::parse_frame_length(bytes.substr(0, wire::kHeaderBytes))) {
    require(*length > 0 && *length <= wire::kMaxFrameBytes);
  }
  if (const auto request = wire::parse_request(bytes)) {
    const auto again = wire::parse_request(wire::encode_request(*request));
    require(again && again->nonce == request->nonce && again->type == request->type);
    parse_bodies(request->body);
  }
  if (const auto part = wire::parse_reply_part(bytes)) {
    if (const auto reply = wire::parse_reply(part->text)) parse_bodies(*reply);
  }
}

}  // namespace
}  // namespace ibguard

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
  ibguard::parse_everything({reinterpret_cast<const char*>(data), size});
  return 0;
}

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/json.hpp"

// On the wire a frame is "IBG1", a big-endian 32-bit length, and a munge credential. A request is
// one frame. A reply is one or more, since munge limits its payload; each repeats the request's
// nonce, so that it cannot answer any other request.
namespace ibguard::wire {

inline constexpr size_t kHeaderBytes = 8;
inline constexpr size_t kMaxFrameBytes = 1 << 20;
inline constexpr size_t kMaxPayloadBytes = 512 << 10;
inline constexpr size_t kMaxReplyBytes = 256 << 20;

std::string make_frame(std::string_view credential);
Result<size_t> parse_frame_length(std::string_view header);

struct RequestMessage {
  std::uint64_t nonce = 0;
  std::string type;
  Json body;
};
std::string encode_request(const RequestMessage& request);
Result<RequestMessage> parse_request(std::string_view payload);

struct ReplyPart {
  std::uint64_t nonce = 0;
  std::uint32_t index = 0;
  bool last = true;
  std::string_view text;
};
std::string encode_reply_part(const ReplyPart& part);
Result<ReplyPart> parse_reply_part(std::string_view payload);

// The parts' text, joined. An error from the far end has errno EREMOTE.
std::string encode_reply(const Result<Json>& reply);
Result<Json> parse_reply(std::string_view text);

}  // namespace ibguard::wire

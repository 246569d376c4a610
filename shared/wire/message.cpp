#include "wire/message.hpp"

#include <arpa/inet.h>

#include <cstring>

namespace ibguard::wire {
namespace {

constexpr std::string_view kMagic = "IBG1";

}  // namespace

std::string make_frame(std::string_view credential) {
  const std::uint32_t length = htonl(static_cast<std::uint32_t>(credential.size()));
  return std::string(kMagic)
      .append(reinterpret_cast<const char*>(&length), sizeof length)
      .append(credential);
}

Result<size_t> parse_frame_length(std::string_view header) {
  if (header.size() != kHeaderBytes || !header.starts_with(kMagic)) {
    return fail("not an ibguard message");
  }
  std::uint32_t length = 0;
  std::memcpy(&length, header.data() + kMagic.size(), sizeof length);
  length = ntohl(length);
  if (length == 0) return fail("no credential");
  if (length > kMaxFrameBytes) return fail("message over {} bytes", kMaxFrameBytes);
  return length;
}

std::string encode_request(const RequestMessage& request) {
  return dump_json({{"nonce", request.nonce}, {"type", request.type}, {"body", request.body}});
}

Result<RequestMessage> parse_request(std::string_view payload) {
  Json json = IBGUARD_TRY(parse_json(payload));
  if (!json.is_object() || !json["nonce"].is_number_unsigned() || !json["type"].is_string()) {
    return fail("a request needs a nonce and a type");
  }
  return RequestMessage{json["nonce"], json["type"], std::move(json["body"])};
}

std::string encode_reply_part(const ReplyPart& part) {
  return fmt::format("{} {} {}\n{}", part.nonce, part.index, part.last ? "last" : "more",
                     part.text);
}

Result<ReplyPart> parse_reply_part(std::string_view payload) {
  const size_t line_end = payload.substr(0, 64).find('\n');
  if (line_end == std::string_view::npos) return fail("not a reply");
  const auto fields = split(payload.substr(0, line_end), " ");
  if (fields.size() != 3) return fail("not a reply");
  const auto nonce = parse_number<std::uint64_t>(fields[0]);
  const auto index = parse_number<std::uint32_t>(fields[1]);
  if (!nonce || !index) return fail("not a reply");
  return ReplyPart{*nonce, *index, fields[2] == "last", payload.substr(line_end + 1)};
}

std::string encode_reply(const Result<Json>& reply) {
  return reply ? "+" + dump_json(*reply) : "-" + reply.error().message;
}

Result<Json> parse_reply(std::string_view text) {
  if (text.starts_with('+')) return parse_json(text.substr(1));
  if (text.starts_with('-')) return tl::unexpected(Error{printable(text.substr(1)), EREMOTE});
  return fail("not a reply");
}

}  // namespace ibguard::wire

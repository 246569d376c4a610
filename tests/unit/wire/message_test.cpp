#include "wire/message.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace ibguard::wire {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

TEST(Frame, NamesWhatIsWrongWithAHeader) {
  EXPECT_EQ(parse_frame_length(make_frame("abc").substr(0, kHeaderBytes)), 3);
  EXPECT_THAT(parse_frame_length("GET / HT").error().message, HasSubstr("not an ibguard"));
  EXPECT_THAT(parse_frame_length("IBG1\0\0"s).error().message, HasSubstr("not an ibguard"));
  EXPECT_THAT(parse_frame_length("IBG1\0\0\0\0"s).error().message, HasSubstr("no credential"));
  EXPECT_EQ(parse_frame_length("IBG1\0\x10\0\0"s), kMaxFrameBytes);
  EXPECT_THAT(parse_frame_length("IBG1\0\x10\0\x01"s).error().message, HasSubstr("over"));
}

TEST(Request, NeedsANonceAndATypeAndLimitedDepth) {
  for (const char* text :
       {"", "[]", R"({"type":"a"})", R"({"nonce":-1,"type":"a"})", R"({"nonce":1,"type":2})"}) {
    EXPECT_FALSE(parse_request(text)) << text;
  }
  const size_t depth = kMaxPayloadBytes / 2;
  EXPECT_THAT(parse_request(std::string(depth, '[') + std::string(depth, ']')).error().message,
              HasSubstr("nested"));
}

RC_GTEST_PROP(Request, SurvivesEncoding, (std::uint64_t nonce, const std::vector<int>& body)) {
  const auto parsed = parse_request(encode_request({nonce, "type", body}));
  RC_ASSERT(parsed && parsed->nonce == nonce && parsed->body == Json(body));
}

RC_GTEST_PROP(ReplyPart, SurvivesEncoding,
              (std::uint64_t nonce, std::uint32_t index, bool last, const std::string& text)) {
  const std::string encoded = encode_reply_part({nonce, index, last, text});
  const auto parsed = parse_reply_part(encoded);
  RC_ASSERT(parsed && parsed->nonce == nonce && parsed->index == index && parsed->last == last &&
            parsed->text == text);
}

TEST(Reply, AFarErrorIsMarkedAndMadePrintable) {
  const Error error = parse_reply(encode_reply(fail("two\nlines"))).error();
  EXPECT_EQ(error.errno_value, EREMOTE);
  EXPECT_EQ(error.message, "two\\x0alines");
}

}  // namespace
}  // namespace ibguard::wire

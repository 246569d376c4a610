#include "base/json.hpp"

#include <algorithm>

namespace ibguard {
namespace {

constexpr int kMaxJsonDepth = 32;

// The parser does not recurse, but copying and printing do.
bool fits_depth(const Json& json, int depth) {
  if (!json.is_structured()) return true;
  return depth > 0 && std::all_of(json.begin(), json.end(), [depth](const Json& child) {
           return fits_depth(child, depth - 1);
         });
}

}  // namespace

Result<Json> parse_json(std::string_view text) {
  Json json = Json::parse(text, nullptr, false);
  if (json.is_discarded()) return fail("not valid JSON");
  if (!fits_depth(json, kMaxJsonDepth)) return fail("JSON nested over {} deep", kMaxJsonDepth);
  return json;
}

std::string dump_json(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace ibguard

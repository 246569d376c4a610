#pragma once

#include <nlohmann/json_fwd.hpp>

namespace ibguard {
using Json = nlohmann::json;
}

// Pair with IBGUARD_DEFINE_JSON in one source file, so that the
// conversions are compiled once.
#define IBGUARD_DECLARE_JSON(Type)                        \
  void to_json(::ibguard::Json& json, const Type& value); \
  void from_json(const ::ibguard::Json& json, Type& value)

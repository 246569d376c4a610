#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/enum_names.hpp"
#include "base/json_fwd.hpp"
#include "base/result.hpp"

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(nlohmann::json& json, const std::optional<T>& value) {
    json = value ? nlohmann::json(*value) : nlohmann::json();
  }
  static void from_json(const nlohmann::json& json, std::optional<T>& value) {
    value = json.is_null() ? std::nullopt : std::optional<T>(json.get<T>());
  }
};

template <ibguard::NamedEnum Enum>
struct nlohmann::adl_serializer<Enum> {
  static void to_json(nlohmann::json& json, Enum value) { json = ibguard::name_of(value); }
  static void from_json(const nlohmann::json& json, Enum& value) {
    const auto& name = json.get_ref<const std::string&>();
    const auto parsed = ibguard::enum_from_name<Enum>(name);
    if (!parsed) throw std::invalid_argument("unknown value '" + ibguard::printable(name) + "'");
    value = *parsed;
  }
};

namespace ibguard {

// Refuses text nested deeper than any of our messages.
Result<Json> parse_json(std::string_view text);

// Bytes that are not UTF-8 become U+FFFD.
std::string dump_json(const Json& json, int indent = -1);

template <class T>
Result<T> json_as(const Json& json) {
  try {
    return json.get<T>();
  } catch (const std::exception& error) {
    return fail("unexpected JSON: {}", error.what());
  }
}

template <class T>
Result<T> parse_json_as(std::string_view text) {
  return parse_json(text).and_then(json_as<T>);
}

}  // namespace ibguard

#define IBGUARD_FIELD_TO_JSON(field) json[#field] = value.field;
#define IBGUARD_FIELD_FROM_JSON(field) \
  if (const auto it = object.find(#field); it != object.end()) it->second.get_to(value.field);

// A missing field keeps its default and an unknown one is ignored, so that releases can differ.
#define IBGUARD_DEFINE_JSON(Type, ...)                                              \
  void to_json(::ibguard::Json& json, const Type& value) {                          \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(IBGUARD_FIELD_TO_JSON, __VA_ARGS__))   \
  }                                                                                 \
  void from_json(const ::ibguard::Json& json, Type& value) {                        \
    const auto& object = json.get_ref<const ::ibguard::Json::object_t&>();          \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(IBGUARD_FIELD_FROM_JSON, __VA_ARGS__)) \
  }                                                                                 \
  static_assert(true)

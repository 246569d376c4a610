#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <type_traits>

#include "base/text.hpp"

namespace ibguard {

template <class Enum>
concept NamedEnum = std::is_enum_v<Enum> && requires(Enum value) { enum_names(value); };

template <NamedEnum Enum>
constexpr std::string_view name_of(Enum value) {
  return enum_names(value)[static_cast<size_t>(value)];
}

template <NamedEnum Enum>
std::optional<Enum> enum_from_name(std::string_view name) {
  const std::span<const std::string_view> names = enum_names(Enum{});
  for (size_t i = 0; i < names.size(); ++i) {
    if (equals_ignoring_case(names[i], name)) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

}  // namespace ibguard

// The enumerators' names, in order, for name_of, enum_from_name and JSON.
#define IBGUARD_ENUM_NAMES(Enum, ...)                                 \
  inline constexpr std::string_view k##Enum##Names[] = {__VA_ARGS__}; \
  constexpr std::span<const std::string_view> enum_names(Enum) { return k##Enum##Names; }

#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <system_error>
#include <tl/expected.hpp>
#include <type_traits>
#include <utility>

namespace ibguard {

// An expected failure. The message names the operation, the object and the cause.
struct Error {
  std::string message;
  int errno_value = 0;
};

template <class T>
using Result = tl::expected<T, Error>;
using Status = Result<void>;

template <class... Args>
tl::unexpected<Error> fail(fmt::format_string<Args...> format, Args&&... args) {
  return tl::unexpected(Error{fmt::format(format, std::forward<Args>(args)...)});
}

template <class... Args>
tl::unexpected<Error> fail_errno(int errno_value, fmt::format_string<Args...> format,
                                 Args&&... args) {
  return tl::unexpected(Error{fmt::format(format, std::forward<Args>(args)...) + ": " +
                                  std::generic_category().message(errno_value),
                              errno_value});
}

template <class T>
T take_value([[maybe_unused]] Result<T>& result) {
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace ibguard

// The value of a Result, or an early return of its error. Does not nest.
#define IBGUARD_TRY(...)                                         \
  __extension__({                                                \
    auto tried = (__VA_ARGS__);                                  \
    if (!tried) return tl::unexpected(std::move(tried.error())); \
    ::ibguard::take_value(tried);                                \
  })

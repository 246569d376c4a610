#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

namespace ibguard::log {

enum class Level { info, warning, error };

// Sends this program's log to syslog under `name`. Until then nothing is logged.
void start(std::string name);

// Control characters are escaped, so that one message is one line whatever it quotes.
void write(Level level, std::string_view message);

template <class... Args>
void info(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::info, fmt::format(format, std::forward<Args>(args)...));
}
template <class... Args>
void warning(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::warning, fmt::format(format, std::forward<Args>(args)...));
}
template <class... Args>
void error(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::error, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace ibguard::log

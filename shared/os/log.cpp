#include "os/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/syslog_sink.h>

#include <array>

#include "base/text.hpp"

namespace ibguard::log {
namespace {

// Never freed: a thread abandoned at a deadline may still log while the program exits.
spdlog::logger* program_logger = nullptr;

}  // namespace

void start(std::string name) {
  auto sink = std::make_shared<spdlog::sinks::syslog_sink_mt>(name, LOG_PID, LOG_DAEMON, false);
  program_logger = new spdlog::logger(std::move(name), std::move(sink));
}

void write(Level level, std::string_view message) {
  constexpr std::array kLevels = {spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  if (program_logger == nullptr) return;
  const std::string line = printable(message, 4096);
  program_logger->log(kLevels.at(static_cast<size_t>(level)), spdlog::string_view_t(line));
}

}  // namespace ibguard::log

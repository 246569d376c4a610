#include "flows/pair/silent_partners.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "flows/pair/daemon_tester.hpp"
#include "os/file.hpp"
#include "os/log.hpp"

namespace ibguard::flows {
namespace {

constexpr UnixTime kRememberedSeconds = 24 * 3600;
constexpr Duration kBriefConnectTimeout = 50ms;
// This many suggest a firewall on all nodes, and each job brings new partners.
constexpr size_t kSilentForAll = 3;

}  // namespace

SilentPartners::SilentPartners(std::string directory) : directory_(std::move(directory)) {
  for (const std::string& node :
       os::list_directory(directory_).value_or(std::vector<std::string>{})) {
    struct stat mark {};
    if (::stat((directory_ + "/" + node).c_str(), &mark) != 0) continue;
    silent_.insert(node);
    if (unix_now() - mark.st_mtime > kRememberedSeconds) forget(node);
  }
}

Duration SilentPartners::connect_timeout(const std::string& node) const {
  const bool expected = silent_.contains(node) || silent_.size() >= kSilentForAll;
  return expected ? kBriefConnectTimeout : kNodeConnectTimeout;
}

void SilentPartners::remember(const std::string& node) {
  // A brief try proves nothing, and must not keep the marks fresh for ever.
  if (connect_timeout(node) == kBriefConnectTimeout) return;
  silent_.insert(node);
  const Status marked = os::make_directories(directory_).and_then([&] {
    return os::replace_file(directory_ + "/" + node, "");
  });
  if (!marked) log::warning("{}", marked.error().message);
}

void SilentPartners::forget(const std::string& node) {
  if (silent_.erase(node) > 0) ::unlink((directory_ + "/" + node).c_str());
}

}  // namespace ibguard::flows

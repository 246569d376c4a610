#include "meter/interfaces.hpp"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <net/if_arp.h>

#include <array>

#include "os/file.hpp"

namespace ibguard::meter {

const Interface& Interfaces::at(unsigned index) {
  const auto [entry, added] = known_.try_emplace(index);
  Interface& interface = entry->second;
  std::array<char, IF_NAMESIZE> name{};
  if (added && ::if_indextoname(index, name.data()) != nullptr) {
    interface.name = name.data();
    const auto type = os::read_file(fmt::format("/sys/class/net/{}/type", interface.name));
    if (type && parse_number<int>(trim(*type)) == ARPHRD_INFINIBAND) {
      interface.carrier = Carrier::ipoib;
    }
  }
  return interface;
}

std::string format_address(int family, const void* bytes) {
  std::array<char, INET6_ADDRSTRLEN> buffer{};
  ::inet_ntop(family, bytes, buffer.data(), buffer.size());
  std::string text = buffer.data();
  constexpr std::string_view kMapped = "::ffff:";
  if (text.starts_with(kMapped) && text.find('.') != std::string::npos)
    text.erase(0, kMapped.size());
  return text;
}

std::map<std::string, unsigned> local_addresses() {
  ifaddrs* first = nullptr;
  if (::getifaddrs(&first) != 0) return {};
  const std::unique_ptr<ifaddrs, decltype(&::freeifaddrs)> owner(first, ::freeifaddrs);

  std::map<std::string, unsigned> addresses;
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    if (entry->ifa_addr == nullptr || (entry->ifa_flags & IFF_LOOPBACK) != 0) continue;
    const int family = entry->ifa_addr->sa_family;
    const void* bytes = nullptr;
    if (family == AF_INET) bytes = &reinterpret_cast<sockaddr_in*>(entry->ifa_addr)->sin_addr;
    if (family == AF_INET6) bytes = &reinterpret_cast<sockaddr_in6*>(entry->ifa_addr)->sin6_addr;
    if (bytes != nullptr)
      addresses[format_address(family, bytes)] = ::if_nametoindex(entry->ifa_name);
  }
  return addresses;
}

}  // namespace ibguard::meter

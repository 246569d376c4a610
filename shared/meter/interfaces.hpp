#pragma once

#include <map>
#include <string>

#include "model/usage.hpp"

namespace ibguard::meter {

struct Interface {
  std::string name;
  Carrier carrier = Carrier::ethernet;
};

// Looks each network interface up once.
class Interfaces {
 public:
  const Interface& at(unsigned index);

 private:
  std::map<unsigned, Interface> known_;
};

// An IPv4 address that is mapped into IPv6 is spelled as IPv4.
std::string format_address(int family, const void* bytes);

// The index of the interface of each of this host's addresses, but for loopback.
std::map<std::string, unsigned> local_addresses();

}  // namespace ibguard::meter

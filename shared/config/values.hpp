#pragma once

#include <toml++/toml.h>

#include <cstdint>
#include <string>
#include <vector>

#include "base/enum_names.hpp"
#include "base/hostlist.hpp"
#include "base/result.hpp"
#include "base/time.hpp"
#include "model/link.hpp"

// One value of the file, in any spelling that can mean only one thing.
namespace ibguard::config {

// A number or a boolean too, as its text.
Result<std::string> as_text(const toml::node& value);

// A list, or one text with commas or spaces between its items.
Result<std::vector<std::string>> as_words(const toml::node& value);

Result<bool> as_bool(const toml::node& value);
Result<int> as_integer(const toml::node& value, int least, int most);
Result<Duration> as_duration(const toml::node& value, Duration least, Duration most);
Result<std::uint64_t> as_bytes(const toml::node& value);
Result<double> as_rate(const toml::node& value);
Result<PcieLink> as_pcie_link(const toml::node& value);
Result<LinkLayer> as_link_layer(const toml::node& value);
Result<HostList> as_hosts(const toml::node& value);
Result<std::string> as_host(const toml::node& value);
Result<std::string> as_path(const toml::node& value);
Result<std::vector<std::string>> as_command(const toml::node& value);

// "mlx5_[0-3]" is counted out as a host list is.
Result<std::vector<std::string>> as_port_names(const toml::node& value);

template <NamedEnum Enum>
Result<Enum> enum_named(const std::string& text) {
  if (const auto known = enum_from_name<Enum>(text)) return *known;
  return fail("'{}' is not one of {}", printable(text, 64), fmt::join(enum_names(Enum{}), ", "));
}

template <NamedEnum Enum>
Result<Enum> as_enum(const toml::node& value) {
  return as_text(value).and_then(enum_named<Enum>);
}

}  // namespace ibguard::config

#include "render/profiles.hpp"

#include "base/json.hpp"
#include "base/units.hpp"

namespace ibguard::render {
namespace {

std::vector<std::pair<std::string, Json>> stated_keys(const NodeProfile& profile) {
  std::vector<std::pair<std::string, Json>> keys;
  if (profile.match) keys.emplace_back("match", HostList::compress(profile.match->expand()));
  if (profile.ports) keys.emplace_back("ports", *profile.ports);
  if (profile.min_rate) keys.emplace_back("min_rate", format_rate(*profile.min_rate));
  if (profile.link_layer) keys.emplace_back("link_layer", *profile.link_layer);
  if (profile.pcie) keys.emplace_back("pcie", format_pcie_link(*profile.pcie));
  return keys;
}

}  // namespace

Json profiles_as_json(const std::vector<NodeProfile>& profiles) {
  Json list = Json::array();
  for (const NodeProfile& profile : profiles) {
    Json& entry = list.emplace_back(Json::object());
    for (const auto& [key, value] : stated_keys(profile)) entry[key] = value;
  }
  return list;
}

std::string profiles_as_toml(const std::vector<NodeProfile>& profiles) {
  std::string text;
  for (const NodeProfile& profile : profiles) {
    text += text.empty() ? "[[nodes]]\n" : "\n[[nodes]]\n";
    // JSON's strings and numbers are TOML's too.
    for (const auto& [key, value] : stated_keys(profile)) {
      text += fmt::format("{} = {}\n", key, dump_json(value));
    }
  }
  return text;
}

}  // namespace ibguard::render

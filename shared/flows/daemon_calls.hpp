#pragma once

#include <string>
#include <string_view>

#include "base/json.hpp"
#include "flows/site.hpp"
#include "wire/client.hpp"

namespace ibguard::flows {

Result<wire::Client> connect_to_node(const Site& site, const std::string& node, Deadline deadline);

Result<Json> ask_node(const Site& site, const std::string& node, std::string_view type, Json body,
                      Deadline deadline);
Result<Json> ask_controller(const Site& site, std::string_view type, Json body, Deadline deadline);

}  // namespace ibguard::flows

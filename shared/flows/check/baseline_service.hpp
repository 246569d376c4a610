#pragma once

#include "store/database.hpp"
#include "wire/routes.hpp"

namespace ibguard::flows {

// {node, baseline or null} -> {baseline or null, like_nodes or null}. The better baseline is kept.
inline constexpr const char* kExchangeBaseline = "baseline.exchange";
// {nodes: host list} -> {node: baseline}
inline constexpr const char* kListBaselines = "baseline.list";

// ibguardctld's end. `database` must outlive the routes.
void add_baseline_routes(wire::Routes& routes, store::Database& database);

}  // namespace ibguard::flows

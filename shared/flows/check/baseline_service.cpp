#include "flows/check/baseline_service.hpp"

#include "base/hostlist.hpp"
#include "store/baselines.hpp"

namespace ibguard::flows {
namespace {

Result<Json> answer_baseline_exchange(store::Database& database, const Json& body) {
  const auto node = IBGUARD_TRY(json_as<std::string>(body.at("node")));
  const auto offered = IBGUARD_TRY(json_as<std::optional<Baseline>>(body.at("baseline")));
  if (offered) IBGUARD_TRY(store::offer_baseline(database, node, *offered));

  const auto kept = IBGUARD_TRY(store::load_baseline(database, node));
  std::optional<Outfit> like_nodes;
  if (kept) like_nodes = IBGUARD_TRY(store::usual_outfit(database, adapter_class(*kept)));
  return Json{{"baseline", kept}, {"like_nodes", like_nodes}};
}

Result<Json> answer_baseline_list(store::Database& database, const Json& body) {
  const HostList nodes = IBGUARD_TRY(HostList::parse(body.at("nodes").get<std::string>()));
  auto baselines = IBGUARD_TRY(store::all_baselines(database));
  std::erase_if(baselines, [&](const auto& entry) { return !nodes.contains(entry.first); });
  return Json(baselines);
}

}  // namespace

void add_baseline_routes(wire::Routes& routes, store::Database& database) {
  routes[kExchangeBaseline] =
      wire::answering(wire::Access::privileged, [&database](wire::Request& request) {
        return answer_baseline_exchange(database, request.body);
      });
  routes[kListBaselines] = wire::answering(
      wire::Access::privileged,
      [&database](wire::Request& request) { return answer_baseline_list(database, request.body); });
}

}  // namespace ibguard::flows

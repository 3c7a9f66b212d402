#include "folded_loads.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <tuple>
#include <vector>

namespace roofcast::workloads {

std::vector<FoldedLoad> fold_loads(std::span<const costs::Footprint::Load> loads, double groups,
                                   const Partition& links, ResourceTable& table) {
  std::map<std::tuple<std::uint32_t, double, double>, double> alike;
  for (const costs::Footprint::Load& load : loads)
    ++alike[{links.class_of[load.resource], load.inside, load.across}];
  std::vector<FoldedLoad> folded;
  folded.reserve(alike.size());
  for (const auto& [key, used] : alike) {
    const auto [link_class, inside, across] = key;
    folded.push_back(
        {table.bind(links.first[link_class]), inside, across, used * groups / links.size[link_class]});
  }
  return folded;
}

std::vector<FoldedLoad> fold_route(const hardware::Route& route, double groups, const Partition& links,
                                   ResourceTable& table) {
  std::vector<costs::Footprint::Load> loads;
  loads.reserve(route.size());
  for (const hardware::Use& use : route) loads.push_back({use.resource, use.amount});
  return fold_loads(loads, groups, links, table);
}

std::vector<engine::Demand> demands_of(std::span<const FoldedLoad> loads, double inside, double across) {
  std::vector<engine::Demand> demands;
  for (const FoldedLoad& load : loads) {
    const double amount = load.inside * inside + load.across * across;
    if (amount <= 0) continue;
    if (demands.empty() || demands.back().resource != load.resource)
      demands.push_back({load.resource, amount, 0});
    engine::Demand& demand = demands.back();
    const double total = demand.amount * demand.flows + amount * load.flows;
    demand.amount = std::max(demand.amount, amount);
    demand.flows = total / demand.amount;
  }
  return demands;
}

}  // namespace roofcast::workloads

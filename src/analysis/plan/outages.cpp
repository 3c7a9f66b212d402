#include "outages.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <variant>

namespace roofcast::analysis {
namespace {

void renumber_without(int lost, std::vector<int>& nodes) {
  std::erase(nodes, lost);
  for (int& node : nodes) node -= node > lost ? 1 : 0;
}

// Whether any of its replicas is left. The node is taken to be full of them.
bool survives_loss(ReplicaSet& set, const Pool& pool) {
  if (set.pool.value_or(pool.name) != pool.name) return true;
  if (set.pool && pool.nodes == 1) return false;
  if (set.replicas) *set.replicas -= replicas_on_node(set.parallelism, pool.node.accelerators);
  return set.replicas.value_or(1) > 0;
}

// Takes the pool's last node away. Returns whether the fleet can still serve.
bool lose_node(Scenario& scenario, std::size_t index) {
  Cluster& cluster = scenario.cluster;
  Pool& pool = cluster.pools[index];
  auto& service = std::get<ServingWorkload>(scenario.workload);
  if (!survives_loss(service.servers, pool) || (service.prefill && !survives_loss(*service.prefill, pool)))
    return false;
  int lost = -1;
  for (std::size_t i = 0; i <= index; ++i) lost += cluster.pools[i].nodes;
  for (Neighbor& neighbor : cluster.neighbors) renumber_without(lost, neighbor.nodes);
  for (Degradation& slow : cluster.degraded) renumber_without(lost, slow.nodes);
  if (--pool.nodes == 0) cluster.pools.erase(cluster.pools.begin() + static_cast<std::ptrdiff_t>(index));
  return !cluster.pools.empty();
}

}  // namespace

std::vector<Scenario> outages_of(const Brief& brief, const FleetKind& kind, int replicas) {
  const Scenario scenario = brief.study.with(kind.without_spares(replicas)).read();
  const std::size_t pools = scenario.cluster.pools.size();
  if (pools == 1 || brief.request.spare_nodes == 0) return {scenario};
  std::vector<Scenario> outages(pools, scenario);
  for (std::size_t pool = 0; pool < pools; ++pool)
    for (int node = 0; node < brief.request.spare_nodes; ++node)
      // Once a pool is gone, the next one has its place.
      if (!lose_node(outages[pool], pool % outages[pool].cluster.pools.size())) return {};
  return outages;
}

}  // namespace roofcast::analysis

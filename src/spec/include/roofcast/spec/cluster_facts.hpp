// What follows from a cluster's description, over all its pools.
#pragma once

#include "roofcast/spec/cluster.hpp"

namespace roofcast {

// The counts leave the spares out.
inline int node_count(const Cluster& cluster) {
  int nodes = 0;
  for (const Pool& pool : cluster.pools) nodes += pool.nodes;
  return nodes;
}

inline int accelerator_count(const Cluster& cluster) {
  int accelerators = 0;
  for (const Pool& pool : cluster.pools) accelerators += pool.nodes * pool.node.accelerators;
  return accelerators;
}

inline bool loses_nodes(const Cluster& cluster) { return cluster.spot || cluster.failures; }

}  // namespace roofcast

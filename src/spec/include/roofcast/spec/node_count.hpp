// The size of a cluster, over all its pools.
#pragma once

#include "roofcast/spec/cluster.hpp"

namespace roofcast {

// Without the spares.
inline int node_count(const Cluster& cluster) {
  int nodes = 0;
  for (const Pool& pool : cluster.pools) nodes += pool.nodes;
  return nodes;
}

}  // namespace roofcast

// The accelerators whose time is accounted for: one owner for each stage's group, and one for the unused.
#pragma once

#include <map>
#include <vector>

#include "deployment.hpp"
#include "roofcast/engine/work.hpp"

namespace roofcast::workloads::serving {

struct Owners {
  Owners(const Deployment& deployment, const hardware::Topology& topology);

  std::vector<engine::Owner> list;
  std::map<hardware::Rank, engine::OwnerId> by_first_rank;
  int unused = 0;
};

}  // namespace roofcast::workloads::serving

// What a class of like groups puts on the links that stand for all the others.
#pragma once

#include <span>
#include <vector>

#include "folding.hpp"
#include "resource_table.hpp"
#include "roofcast/costs/footprint.hpp"

namespace roofcast::workloads {

// Links of one class that a group loads alike.
struct FoldedLoad {
  engine::ResourceId resource = 0;  // the first of the class
  double inside = 0;
  double across = 0;
  double flows = 0;  // of all the groups, on each such link
};

// So many `groups` are like the one with these loads, and spread theirs evenly over the links of each class.
// The results on one resource are adjacent.
std::vector<FoldedLoad> fold_loads(std::span<const costs::Footprint::Load> loads, double groups,
                                   const Partition& links, ResourceTable& table);
// The same for a route, all of which counts as `inside`.
std::vector<FoldedLoad> fold_route(const hardware::Route& route, double groups, const Partition& links,
                                   ResourceTable& table);

// Each resource once, at `inside` and `across` times the loads.
std::vector<engine::Demand> demands_of(std::span<const FoldedLoad> loads, double inside = 1,
                                       double across = 0);

}  // namespace roofcast::workloads

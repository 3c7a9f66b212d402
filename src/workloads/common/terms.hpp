// The cluster's neighbours, time slicing and burst credits, as the engine's terms on one resource.
#pragma once

#include "resource_table.hpp"

namespace roofcast::workloads {

// Null where the resource is the workload's own.
std::shared_ptr<const engine::Terms> terms_of(const hardware::Topology& topology, hardware::ResourceId id,
                                              Horizon horizon);

// In a round on the rank's accelerator while every tenant is busy; 1 where it is always the workload's.
int turns_on(const hardware::Topology& topology, hardware::Rank rank);

}  // namespace roofcast::workloads

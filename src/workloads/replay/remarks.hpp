// What a replay assumes, and where its trace and its clusters disagree.
#pragma once

#include "lowering.hpp"
#include "roofcast/spec/prediction.hpp"

namespace roofcast::workloads::replay {

void add_remarks(const ReplayWorkload& workload, const Cluster& cluster, Extent extent,
                 const Lowered& lowered, Prediction& prediction);

}  // namespace roofcast::workloads::replay

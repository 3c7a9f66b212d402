// Moving a prompt's KV cache from a prefill replica to a decode replica, over the real routes between them.
#pragma once

#include "../common/resource_table.hpp"
#include "deployment.hpp"

namespace roofcast::workloads::serving {

// The work for one token of all layers; latency is per transfer. `turn` picks the attention groups.
engine::Work kv_transfer_per_token(const hardware::Topology& topology, const ReplicaPlan& from,
                                   const ReplicaPlan& to, int turn, bool ideal, ResourceTable& table);

}  // namespace roofcast::workloads::serving

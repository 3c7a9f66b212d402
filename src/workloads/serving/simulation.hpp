// One run of a fleet, from the first request until each is answered or rejected.
#pragma once

#include <optional>

#include "../interruptions/node_supply.hpp"
#include "owners.hpp"
#include "roofcast/workloads/run.hpp"
#include "traffic.hpp"

namespace roofcast::workloads::serving {

// `prediction` holds the deployment's figures, and gets the run's. Without `chance`, no node is lost.
void simulate(const ServingWorkload& workload, const Context& context, const Deployment& deployment,
              const Owners& owners, RequestList requests, std::optional<interruptions::Chance> chance,
              Prediction& prediction);

}  // namespace roofcast::workloads::serving

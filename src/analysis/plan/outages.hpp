// A fleet with its spare nodes down.
#pragma once

#include <vector>

#include "fleets.hpp"

namespace roofcast::analysis {

// One for each pool that the nodes could be lost from; with no spares, the whole fleet. Empty where some loss
// leaves nothing to serve with. Throws InputError.
std::vector<Scenario> outages_of(const Brief& brief, const FleetKind& kind, int replicas);

}  // namespace roofcast::analysis

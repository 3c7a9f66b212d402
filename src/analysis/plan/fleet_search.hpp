// The fewest replicas of each kind that meet the SLO, for the kinds that could be among the cheapest.
#pragma once

#include "fleets.hpp"

namespace roofcast::analysis {

struct Fleet {
  const FleetKind* kind = nullptr;
  int replicas = 0;
  double rate = 0;  // that it is ranked by
  Duration latency;
};

// Whether the SLO is met, in enough of the trials. It stops as soon as too many requests have missed it.
std::optional<Prediction> run_within_slo(const Brief& brief, const Scenario& scenario);
bool meets_slo(const Brief& brief, const Prediction& prediction);

// With its spare nodes down, it meets the SLO and keeps up with the traffic. Throws InputError.
bool withstands_outages(const Brief& brief, const FleetKind& kind, int replicas);

// Cheapest first, of kinds that all have a price or all lack one. Every smaller count was simulated, and
// missed the SLO or fell behind the traffic.
std::vector<Fleet> cheapest_fleets(const Brief& brief, const std::vector<const FleetKind*>& kinds,
                                   Planning& planning);

}  // namespace roofcast::analysis

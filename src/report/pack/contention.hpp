// What the services on a card compete for, and how to see that on the real one.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "roofcast/analysis/pack.hpp"

namespace roofcast::report {

// `turns`, `compute` or `memory_bandwidth`; empty where the tenant is alone or isolated, or does not run.
std::optional<std::string_view> contended_resource(const analysis::SharedCard& card,
                                                   const analysis::Tenant& tenant);

// The P99 of a request's latency beside saturating neighbours, over that beside idle ones.
std::optional<double> worst_slowdown(const analysis::Tenant& tenant);

// The measurement that tells a neighbour from the service's own traffic.
std::string confirmation(const analysis::SharedCard& card);

}  // namespace roofcast::report

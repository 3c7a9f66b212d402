// The bounds of an SLO, each beside what a run gave.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "roofcast/spec/prediction.hpp"
#include "roofcast/spec/serving.hpp"

namespace roofcast::report {

struct SloBound {
  std::string_view key;
  std::string_view words;
  Duration limit;
  std::optional<Percentiles> ServingMetrics::* times;

  // Empty where no request gives it.
  std::optional<Duration> p99(const Prediction& served) const {
    const auto& found = std::get<ServingMetrics>(served.metrics).*times;
    return found ? std::optional(found->p99) : std::nullopt;
  }
};

inline std::vector<SloBound> bounds_of(const Slo& slo) {
  std::vector<SloBound> bounds;
  if (slo.ttft) bounds.push_back({"ttft", "the first token", *slo.ttft, &ServingMetrics::ttft});
  if (slo.tpot) bounds.push_back({"tpot", "each later token", *slo.tpot, &ServingMetrics::tpot});
  if (slo.latency) bounds.push_back({"latency", "the whole request", *slo.latency, &ServingMetrics::latency});
  return bounds;
}

}  // namespace roofcast::report

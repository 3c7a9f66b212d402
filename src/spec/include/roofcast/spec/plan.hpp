// What a sweep or a plan may vary, and what a plan must meet.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "roofcast/spec/error.hpp"
#include "roofcast/units/quantity.hpp"

namespace roofcast {

// Keys that change together.
struct Axis {
  std::vector<std::string> keys;                 // dotted, as after --set
  std::vector<std::vector<std::string>> values;  // YAML; each row has one for every key
};

// The deadline and the SLO belong to the workload.
struct PlanRequest {
  std::vector<Axis> vary;
  std::optional<Money> budget;  // for the whole job
  std::optional<MoneyRate> hourly_budget;
  Share confidence{0.9};  // of the trials that must meet the target, where nodes can be lost
  int spare_nodes = 0;
  std::optional<int> max_nodes;
  int alternatives = 5;  // plans to give, at most
  Origin origin;
};

}  // namespace roofcast

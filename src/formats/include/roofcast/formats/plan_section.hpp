// A scenario's `plan`. docs/planning.md describes the keys.
#pragma once

#include "roofcast/formats/fields.hpp"
#include "roofcast/spec/plan.hpp"

namespace roofcast::formats {

// The deadline is left to the reader of the scenario, as one run can answer it too.
PlanRequest read_plan(Fields plan);

}  // namespace roofcast::formats

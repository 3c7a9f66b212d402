// The times of a training run's steps: Megatron's log, or a table.
#pragma once

#include <optional>
#include <string_view>

#include "roofcast/spec/error.hpp"
#include "roofcast/units/quantity.hpp"

namespace roofcast::formats {

struct StepTimes {
  Duration median;  // which warm-up and checkpoints do not move
  std::optional<double> global_batch;
};

// Empty where the text has none. Throws InputError where it has, and is damaged.
std::optional<StepTimes> parse_step_times(std::string_view text, const Origin& origin);

}  // namespace roofcast::formats

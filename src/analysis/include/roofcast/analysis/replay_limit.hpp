// What sets the pace of a replay. Its shares of time alone would blame the largest part of the work.
#pragma once

#include <cstdint>

#include "roofcast/spec/prediction.hpp"

namespace roofcast::analysis {

enum class ReplayLimit : std::uint8_t { largest_cause, loader, slow_rank };

// `largest_cause` for a prediction of any other kind.
ReplayLimit replay_limit_of(const Prediction& prediction);

}  // namespace roofcast::analysis

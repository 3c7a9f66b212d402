// The command that starts one replica of a plan.
#pragma once

#include <string>

#include "roofcast/spec/prediction.hpp"
#include "roofcast/spec/serving.hpp"

namespace roofcast::analysis {

// It has the layout and the settings that the scenario states, as the rest were simulated at the engine's
// defaults. Empty for an engine or a set-up whose flags are not known here.
std::string launch_command(const ServingWorkload& service, const Prediction& prediction);

}  // namespace roofcast::analysis

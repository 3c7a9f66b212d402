// Causes that one run of a step cannot see, and that show when it is run again without them.
#pragma once

#include <vector>

#include "../common/cause_shift.hpp"
#include "step.hpp"

namespace roofcast::workloads::training {

std::vector<CauseShift> find_hidden_causes(const Job& job, const Context& context, const StepResult& step);

}  // namespace roofcast::workloads::training

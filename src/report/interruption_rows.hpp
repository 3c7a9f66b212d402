#pragma once

#include <vector>

#include "roofcast/report/page.hpp"
#include "roofcast/spec/prediction.hpp"

namespace roofcast::report {

// Adds what there is to say of checkpoints and lost nodes.
// In whole percent. No model here knows its tails, so near either end it is "under 1%" or "over 99%".
std::string chance_text(double chance);

void add_interruption_rows(const Prediction& prediction, std::vector<Row>& rows);

}  // namespace roofcast::report

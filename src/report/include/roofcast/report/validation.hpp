// Errors on measured runs, for a terminal and as JSON.
#pragma once

#include "roofcast/analysis/validate.hpp"
#include "roofcast/report/page.hpp"

namespace roofcast::report {

// A table for each metric, the refusals, and the `worst` largest errors.
std::string summary(const analysis::Validation& validation, std::size_t worst, Style style);
std::string to_json(const analysis::Validation& validation);

}  // namespace roofcast::report

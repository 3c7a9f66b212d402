// What `explain` found, for a person and for a program.
#pragma once

#include <string>

#include "roofcast/analysis/explain.hpp"
#include "roofcast/report/page.hpp"

namespace roofcast::report {

std::string explanation_text(const analysis::Explanation& explanation, const Style& style = {});
std::string explanation_json(const analysis::Explanation& explanation);

}  // namespace roofcast::report

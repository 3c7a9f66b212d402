// Offers side by side. docs/compare.md describes each form.
#pragma once

#include <string>

#include "roofcast/analysis/compare.hpp"
#include "roofcast/report/page.hpp"

namespace roofcast::report {

// The offers' own warnings are left to the caller, as they go to another stream.
std::string comparison_text(const analysis::Verdict& verdict, const Style& style = {});

std::string comparison_json(const analysis::Verdict& verdict);

// A row for each offer and each API. What is unknown is empty, and no text can be taken for a formula.
std::string comparison_csv(const analysis::Verdict& verdict);

}  // namespace roofcast::report

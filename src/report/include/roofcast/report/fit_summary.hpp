// What a fit changed, and the error before it, after it and on set-ups left out.
#pragma once

#include <string>

#include "roofcast/calibration/fit.hpp"
#include "roofcast/report/page.hpp"

namespace roofcast::report {

std::string summary(const calibration::Problem& problem, const calibration::FitResult& result, Style style);
std::string to_json(const calibration::Problem& problem, const calibration::FitResult& result);

}  // namespace roofcast::report

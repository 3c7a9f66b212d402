// A calibration and the files around it, for people and for programs.
#pragma once

#include "roofcast/calibration/calibrate.hpp"
#include "roofcast/report/inspection.hpp"

namespace roofcast::report {

Inspection inspect(const formats::ToolOutput& output);
Inspection inspect(const formats::Profile& profile);

std::string summary(const calibration::Calibration& result, const Style& style = {});
std::string to_json(const calibration::Calibration& result, const std::string& profile_file);

}  // namespace roofcast::report

// What `plan` found, for a person and for a program.
#pragma once

#include <filesystem>
#include <string>

#include "roofcast/analysis/plan.hpp"
#include "roofcast/report/page.hpp"

namespace roofcast::report {

std::string planning_text(const analysis::Planning& planning, const Style& style = {});
std::string planning_json(const analysis::Planning& planning);

// The plan's scenario, for a file in `folder`; an empty one gives absolute paths.
std::string plan_yaml(const analysis::Plan& plan, const std::filesystem::path& folder = {});

}  // namespace roofcast::report

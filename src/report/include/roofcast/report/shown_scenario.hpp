// The scenarios at the end of a page.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "roofcast/report/html.hpp"

namespace roofcast::analysis {
class Study;
}

namespace roofcast::report {

// With its bases and settings merged in, as it could be saved in `folder`.
ScenarioText shown_scenario(const analysis::Study& study, std::string label,
                            const std::filesystem::path& folder);

// The scenario, and then its best plan if there is one.
std::vector<ScenarioText> shown_with_plan(ScenarioText scenario, const analysis::Planning& planning,
                                          const std::filesystem::path& folder);

// Each under its offer's label.
std::vector<ScenarioText> shown_as_offers(std::vector<ScenarioText> scenarios,
                                          const analysis::Verdict& verdict);

}  // namespace roofcast::report

// A profiler's trace that is given in place of a scenario.
#pragma once

#include <filesystem>

#include "roofcast/formats/document.hpp"

namespace roofcast::formats {

// The file's own document, or for a trace or a folder of them, a replay on the cluster that it suggests. That
// guess is the scenario's name. Throws InputError.
Value read_scenario_or_trace(const std::filesystem::path& path);

}  // namespace roofcast::formats

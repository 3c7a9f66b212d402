// The files under src/authoring/text, which the build embeds.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace roofcast::authoring {

// Of a file that exists, such as `starters/training.yaml`.
std::string_view built_in_text(std::string_view path);

// A commented scenario to start from, for each kind of workload.
std::vector<std::string> starter_kinds();
std::string_view starter(std::string_view kind);

// A script that makes a shell ask `roofcast completion --answer`.
std::vector<std::string> shells();
std::string_view completion_script(std::string_view shell);

}  // namespace roofcast::authoring

// What the page can ask, and the answers. Both are JSON; docs/lab.md lists them.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace roofcast::lab {

inline constexpr auto actions =
    std::to_array<std::string_view>({"index", "open", "run", "explain", "grade", "report"});

// The working folder must be the library's, and the process confined to it. Bad input is an answer too.
std::string answer(std::string_view action, std::string_view request);

// The answer that says only what went wrong.
std::string error_answer(const std::string& message);

}  // namespace roofcast::lab

// What a caller needs to raise bad input as an exception of its own.
#pragma once

#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace roofcast::api {

bool is_input_error(const std::exception& error);

// The file and line at the start of its message.
std::optional<std::pair<std::string, int>> place_of(std::string_view message);

}  // namespace roofcast::api

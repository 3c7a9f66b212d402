#include "roofcast/api/errors.hpp"

#include <charconv>

#include "roofcast/spec/error.hpp"

namespace roofcast::api {

bool is_input_error(const std::exception& error) {
  return dynamic_cast<const InputError*>(&error) != nullptr;
}

std::optional<std::pair<std::string, int>> place_of(std::string_view message) {
  const std::string_view place = message.substr(0, message.find(": "));
  const auto colon = place.rfind(':');
  if (place.size() == message.size() || colon == std::string_view::npos || colon == 0) return std::nullopt;
  int line = 0;
  const char* const end = place.data() + place.size();
  if (std::from_chars(place.data() + colon + 1, end, line).ptr != end || line <= 0) return std::nullopt;
  return std::pair(std::string(place.substr(0, colon)), line);
}

}  // namespace roofcast::api

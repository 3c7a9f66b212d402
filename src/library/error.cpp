#include "roofcast/error.hpp"

#include "roofcast/api/errors.hpp"

namespace roofcast::inline v1 {

InputError::InputError(const std::string& message) : std::runtime_error(message) {}

std::string InputError::file() const {
  const auto place = api::place_of(what());
  return place ? place->first : "";
}

int InputError::line() const {
  const auto place = api::place_of(what());
  return place ? place->second : 0;
}

}  // namespace roofcast::inline v1

#include "roofcast/spec/limits.hpp"

#include <fmt/core.h>

#include "roofcast/units/text.hpp"

namespace roofcast {

void check_count(double count, double limit, std::string_view things, const Origin& origin,
                 const std::string& suggestion) {
  if (count <= limit) return;
  throw InputError(
      origin,
      fmt::format("there are {} {}, and the limit is {}", number_text(count), things, number_text(limit)),
      suggestion);
}

}  // namespace roofcast

// Sums that several parts need, on numbers and on quantities.
#pragma once

#include <cmath>
#include <vector>

namespace roofcast {

inline constexpr double seconds_in_day = 86'400;
inline constexpr double seconds_in_year = 365 * seconds_in_day;

// Neither is negative.
template <class Whole>
constexpr Whole divide_up(Whole whole, Whole part) {
  return (whole + part - 1) / part;
}

// The least value that `share` of them do not exceed. There is at least one, and `share` is above 0.
template <class Value>
Value nearest_rank(const std::vector<Value>& sorted, double share) {
  return sorted[static_cast<std::size_t>(std::ceil(share * static_cast<double>(sorted.size()))) - 1];
}

// Between the two nearest values, as NumPy's. There is at least one.
template <class Value>
Value quantile(const std::vector<Value>& sorted, double share) {
  const double position = share * static_cast<double>(sorted.size() - 1);
  const Value below = sorted[static_cast<std::size_t>(position)];
  const Value above = sorted[static_cast<std::size_t>(std::ceil(position))];
  return below + (above - below) * (position - std::floor(position));
}

}  // namespace roofcast

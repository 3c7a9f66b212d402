#include "series.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace roofcast::workloads {

Series series_of(std::string name, const engine::TimeSeries& levels, engine::Seconds end, std::size_t points,
                 double whole) {
  Series series{std::move(name), Duration(end / static_cast<double>(points)), levels.means(end, points)};
  for (double& value : series.values) value /= whole;
  return series;
}

Series utilization_series(const engine::TimeSeries& busy, engine::Seconds end, std::size_t points,
                          int accelerators) {
  Series series = series_of("utilization", busy, end, points, accelerators);
  for (double& value : series.values) value = std::min(1.0, value);
  return series;
}

}  // namespace roofcast::workloads

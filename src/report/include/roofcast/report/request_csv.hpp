// What became of each request of a serving run. docs/serving.md describes the columns.
#pragma once

#include <string>

#include "roofcast/spec/serving_metrics.hpp"

namespace roofcast::report {

// A row for each request, in the order that they were sent. What is unknown is empty.
std::string request_csv(const ServingMetrics& metrics);

}  // namespace roofcast::report

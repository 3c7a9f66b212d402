// A run as CSV: a row for each request that was served, or for each job.
#pragma once

#include <string>

namespace roofcast {
struct Prediction;
struct Scenario;
}  // namespace roofcast

namespace roofcast::report {

bool has_run_csv(const Scenario& scenario);

// Of a scenario that has one.
std::string run_csv(const Prediction& prediction);

}  // namespace roofcast::report

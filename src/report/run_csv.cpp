#include "roofcast/report/run_csv.hpp"

#include "roofcast/report/jobs.hpp"
#include "roofcast/report/request_csv.hpp"
#include "roofcast/spec/prediction.hpp"
#include "roofcast/spec/scenario.hpp"

namespace roofcast::report {

bool has_run_csv(const Scenario& scenario) {
  return std::holds_alternative<ServingWorkload>(scenario.workload) ||
         std::holds_alternative<JobsWorkload>(scenario.workload);
}

std::string run_csv(const Prediction& prediction) {
  const auto* served = std::get_if<ServingMetrics>(&prediction.metrics);
  return served != nullptr ? request_csv(*served) : job_csv(prediction);
}

}  // namespace roofcast::report

// The `jobs` workload: a scheduler hands out the nodes, and the jobs that run share the uplinks and storage.
#include "roofcast/workloads/run.hpp"
#include "measure.hpp"
#include "queue_insight.hpp"
#include "remarks.hpp"
#include "trials.hpp"

namespace roofcast::workloads {
namespace {

using namespace jobs;

}  // namespace

Prediction run(const JobsWorkload& workload, const Context& context) {
  const JobQueue& queue = *workload.queue;

  const Site site(context.topology.cluster(), queue.leaf_sizes, !queue.listed.empty());
  Roster roster(queue, site, context);
  History history = median_trial(queue, site, roster, context);
  Prediction prediction = measure(queue, roster, context, history);

  const auto& metrics = std::get<JobsMetrics>(prediction.metrics);
  if (context.observer.insight != nullptr && metrics.makespan > Duration())
    show_queue(history, *metrics.details, site, *context.observer.insight);
  add_remarks(queue, site, roster, history, context.trials, prediction);
  return prediction;
}

}  // namespace roofcast::workloads

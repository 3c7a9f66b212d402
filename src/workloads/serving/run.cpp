// The `serving` workload: a router hands requests to replicas, whose schedulers make each iteration a task.
#include "roofcast/workloads/run.hpp"

#include <optional>
#include <utility>

#include "fleet_trials.hpp"
#include "measure.hpp"
#include "remarks.hpp"
#include "roofcast/spec/cluster_facts.hpp"
#include "simulation.hpp"

namespace roofcast::workloads {
namespace {

using namespace serving;

Prediction does_not_fit(const ServingWorkload& workload, const Deployment& deployment, RequestList requests,
                        Prediction prediction) {
  auto& metrics = std::get<ServingMetrics>(prediction.metrics);
  metrics.requests = std::move(requests.outcomes);
  for (RequestOutcome& request : metrics.requests) request.status = RequestStatus::does_not_fit;
  summarize(workload.slo, metrics);
  prediction.infeasible = why_it_does_not_fit(workload, deployment);
  return prediction;
}

}  // namespace

Prediction run(const ServingWorkload& workload, const Context& context) {
  RequestList requests(workload.traffic, context.seed);
  const Deployment deployment(workload, context.topology, requests.outcomes);
  const Owners owners(deployment, context.topology);
  Prediction prediction = measure_deployment(deployment, context.topology.ranks());
  remark_on_setup(workload, deployment, requests, owners.unused, prediction);
  if (!prediction.fits) return does_not_fit(workload, deployment, std::move(requests), std::move(prediction));

  if (loses_nodes(context.topology.cluster())) {
    prediction = median_trial(context, [&](const Context& of_trial, interruptions::Chance chance) {
      Prediction trial = prediction;
      simulate(workload, of_trial, deployment, owners, requests, chance, trial);
      return trial;
    });
  } else {
    simulate(workload, context, deployment, owners, std::move(requests), std::nullopt, prediction);
  }

  if (const auto& served = std::get<ServingMetrics>(prediction.metrics); served.duration)
    remark_on_run(served, deployment, prediction);
  else
    prediction.infeasible = why_nothing_is_served(served, deployment);
  return prediction;
}

}  // namespace roofcast::workloads

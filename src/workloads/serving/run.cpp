#include "roofcast/workloads/run.hpp"

#include <algorithm>
#include <cassert>

#include "fleet.hpp"
#include "fleet_trials.hpp"
#include "metrics.hpp"
#include "remarks.hpp"
#include "roofcast/spec/cluster_facts.hpp"
#include "run_insight.hpp"
#include "saturation.hpp"

namespace roofcast::workloads {
namespace {

using namespace serving;

// Counting the misses walks all requests, so it is done only so often.
Context watching_slo(const ServingWorkload& workload, Context context,
                     const std::vector<RequestOutcome>& requests) {
  constexpr double share_between_counts = 0.02;
  if (!context.stops_at_missed_slo || !workload.slo) return context;
  context.observer.progress = [&, tell = context.observer.progress, next = 0.0](double done) mutable {
    if (tell) tell(done);
    if (done < next) return;
    next = done + share_between_counts;
    if (!can_still_meet(*workload.slo, requests)) throw SloMissed();
  };
  return context;
}

void simulate(const ServingWorkload& workload, const Context& context, const Deployment& deployment,
              const Owners& owners, RequestList requests, std::optional<interruptions::Chance> chance,
              Prediction& prediction) {
  ResourceTable table(context.topology);
  engine::Simulator simulator({}, owners.list);
  engine::EventGraph first_tasks;
  const auto insight = context.observer.insight
                           ? std::make_unique<RunInsight>(context, deployment, owners, table, simulator)
                           : nullptr;
  Tally tally{.first_tasks = context.observer.event_graph ? &first_tasks : nullptr,
              .insight = insight.get(),
              .is_watched = context.observer.event_graph || insight};
  const Context watched = watching_slo(workload, context, requests.outcomes);
  Fleet fleet(workload, watched, deployment, owners, requests, table, simulator, tally);
  if (chance) fleet.expose_to(*chance);
  if (context.observer.traffic)
    simulator.on_use(
        [&](engine::ResourceId id, double units) { context.observer.traffic(table.source_of(id), units); });
  simulator.run(fleet);
  if (context.observer.event_graph) context.observer.event_graph(first_tasks);

  auto& metrics = std::get<ServingMetrics>(prediction.metrics);
  metrics.requests = std::move(requests.outcomes);
  assert(metrics.count(RequestStatus::pending) == 0);
  summarize(workload.slo, metrics);
  if (!metrics.duration) return;
  if (insight) insight->show();

  if (tally.decode_steps > 0) {
    metrics.mean_batch = tally.decoded / tally.decode_steps;
    metrics.kv_waste = std::max(0.0, 1 - tally.filled_slot_seconds / tally.allocated_slot_seconds);
  }
  const FleetStrain strain{fleet.mean_strain(false), fleet.mean_strain(true), tally.links_are_full()};
  if (requests.open_loop()) {
    const Duration span = requests.arrival_span(metrics.requests);
    judge_open_loop(strain, span, metrics);
    warn_of_short_run(metrics, span, prediction.warnings);
  } else if (workload.traffic.concurrency) {
    judge_closed_loop(strain, metrics);
  }
  if (tally.links_are_full())
    prediction.warnings.push_back(why_handovers_are_slow(tally.transfer_slowdown()));
  double kv_capacity = 0;
  for (const ReplicaPlan& replica : deployment.replicas())
    kv_capacity += static_cast<double>(replica.kind->kv_slots());
  prediction.series =
      series_of(metrics, simulator.busy_owners(), prediction.accelerators, tally.kv_slots, kv_capacity);
  prediction.time_shares = simulator.attribution().shares();
  for (std::string& sentence : table.assumptions()) prediction.assumptions.push_back(std::move(sentence));
}

}  // namespace

Prediction run(const ServingWorkload& workload, const Context& context) {
  RequestList requests(workload.traffic, context.seed);
  const Deployment deployment(workload, context.topology, requests.outcomes);
  const Owners owners(deployment, context.topology);

  Prediction prediction{.accelerators = context.topology.ranks(),
                        .fits = deployment.tightest().fits(),
                        .metrics = ServingMetrics(),
                        .memory = deployment.memory()};
  auto& metrics = std::get<ServingMetrics>(prediction.metrics);
  for (const ReplicaPlan& replica : deployment.replicas()) {
    ++metrics.replicas;
    if (replica.placement.duty == Duty::prefill) ++metrics.prefill_replicas;
  }
  remark_on_setup(workload, deployment, requests, owners.unused, prediction);

  if (!prediction.fits) {
    metrics.requests = std::move(requests.outcomes);
    for (RequestOutcome& request : metrics.requests) request.status = RequestStatus::does_not_fit;
    summarize(workload.slo, metrics);
    prediction.infeasible = why_it_does_not_fit(workload, deployment);
    return prediction;
  }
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

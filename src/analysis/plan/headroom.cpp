#include "headroom.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "fleet_search.hpp"
#include "roofcast/engine/parallel.hpp"
#include "roofcast/formats/trace_shaping.hpp"

namespace roofcast::analysis {
namespace {

constexpr double largest_slowdown = 4;
constexpr double resolution = 1.02;
constexpr std::array shares_of_saturation{0.2, 0.4, 0.6, 0.8, 0.9, 1.0, 1.1};

Scenario with_faster_arrivals(Scenario scenario, double times) {
  Traffic& traffic = std::get<ServingWorkload>(scenario.workload).traffic;
  traffic.speedup *= times;
  if (traffic.rate) *traffic.rate *= times;
  return scenario;
}

// A log's bursts must keep their length, or the fleet would seem to bear more than it can. Where the log
// would grow too long to simulate, its busiest part stands for it.
Scenario with_more_traffic(Scenario scenario, double times) {
  constexpr double most_requests = 500'000;
  Traffic& traffic = std::get<ServingWorkload>(scenario.workload).traffic;
  if (!traffic.trace || traffic.rate || times == 1) return with_faster_arrivals(std::move(scenario), times);
  RequestTrace log = *traffic.trace;
  if (const auto count = std::exchange(traffic.count, std::nullopt))
    log.requests.resize(std::min(*count, Count{std::ssize(log.requests)}));
  const auto logged = static_cast<double>(log.requests.size());
  if (const double kept = std::max(most_requests, logged) / (logged * times); kept < 1)
    log = formats::busiest_part(log, log.requests.back().arrival * kept);
  traffic.trace = std::make_shared<const RequestTrace>(formats::grown(log, times));
  return scenario;
}

// `count` requests, drawn evenly from the trace's first `used`, and again if those are too few. Requests that
// share prefixes are left in order, and are not repeated, as a copy would find its whole prompt in the cache.
std::shared_ptr<const RequestTrace> repeated(const RequestTrace& trace, std::optional<Count> used,
                                             Count count) {
  const Count known = std::min<Count>(std::ssize(trace.requests), used.value_or(std::ssize(trace.requests)));
  auto longer = std::make_shared<RequestTrace>(trace);
  longer->requests.resize(trace.block_hashes.empty() ? count : std::min(known, count));
  for (Count i = 0; i < count && trace.block_hashes.empty(); ++i)
    longer->requests[i] = trace.requests[known > count ? i * known / count : i % known];
  return longer;
}

// A factor that `holds`, within `resolution` of one that does not or of `high`. It holds at `low`.
double bisect(double low, double high, const std::function<bool(double)>& holds) {
  while (high > low * resolution) {
    const double middle = std::sqrt(low * high);
    (holds(middle) ? low : high) = middle;
  }
  return low;
}

}  // namespace

std::optional<Frequency> load_of(const Scenario& scenario, const Prediction& prediction) {
  const auto& metrics = std::get<ServingMetrics>(prediction.metrics);
  if (!metrics.load) return std::nullopt;
  const Duration span = metrics.requests.back().arrival - metrics.requests.front().arrival;
  return std::get<ServingWorkload>(scenario.workload)
      .traffic.rate.value_or(Frequency(static_cast<double>(metrics.requests.size() - 1) / span.value));
}

// Clients keep one replica's queue full for long enough that the start and the end count for little.
std::optional<Frequency> saturation_of(const Brief& brief, Scenario scenario) {
  constexpr Count batches_in_run = 20;
  constexpr Count most_requests = 200'000;
  auto& service = std::get<ServingWorkload>(scenario.workload);
  const int replicas = *service.servers.replicas;
  const bool are_alike = !service.prefill && scenario.cluster.pools.size() == 1 &&
                         scenario.cluster.degraded.empty() && scenario.cluster.neighbors.empty();
  if (are_alike) service.servers.replicas = 1;
  const Count batch =
      service.servers.engine.max_batch.value_or(service.software.max_batch) * Count{are_alike ? 1 : replicas};
  const Count count = std::clamp<Count>(batches_in_run * batch, 10'000, most_requests);
  Traffic& traffic = service.traffic;
  if (traffic.trace) traffic.trace = repeated(*traffic.trace, traffic.count, count);
  traffic.count = count;
  traffic.rate.reset();
  traffic.concurrency = static_cast<int>(std::min(2 * batch, count));
  scenario.cluster.spot.reset();
  scenario.cluster.failures.reset();
  const Prediction run = brief.progress.predict(scenario);
  const auto& metrics = std::get<ServingMetrics>(run.metrics);
  if (!metrics.requests_per_s) return std::nullopt;
  // Those that it rejects are part of the load too.
  return Frequency(static_cast<double>(metrics.requests.size()) / metrics.duration->value *
                   (are_alike ? replicas : 1));
}

bool keeps_up(const Brief& brief, const Scenario& scenario, const Prediction& prediction) {
  const std::optional<Frequency> load = load_of(scenario, prediction);
  if (!load || !std::get<ServingWorkload>(scenario.workload).slo ||
      std::get<ServingMetrics>(prediction.metrics).saturation == Saturation::below)
    return true;
  return saturation_of(brief, scenario) >= load;
}

// On a clock that runs that much slower, the fleet is as it was, requests come sooner and the bounds are
// tighter.
bool bears(const Brief& brief, const Scenario& scenario, double slowdown) {
  Scenario slowed = with_faster_arrivals(scenario, slowdown);
  Slo& slo = *std::get<ServingWorkload>(slowed.workload).slo;
  for (std::optional<Duration>* bound : {&slo.ttft, &slo.tpot, &slo.latency})
    if (*bound) **bound *= 1 / slowdown;
  return run_within_slo(brief, slowed).has_value();
}

double margin_of(const Brief& brief, const Scenario& scenario, std::optional<double> uncertainty) {
  const auto holds = [&](double slowdown) { return bears(brief, scenario, slowdown); };
  // Starting there settles exactly which side of it the margin is on.
  const double first = 1 + uncertainty.value_or(0.25);
  return (holds(first) ? bisect(first, largest_slowdown, holds) : bisect(1, first, holds)) - 1;
}

void add_load_curve(const Brief& brief, const Scenario& scenario, const Plan& plan, Planning& planning) {
  std::vector<Frequency> loads{*plan.load};
  for (const double share : shares_of_saturation) loads.push_back(*plan.saturation * share);
  std::ranges::sort(loads);
  std::vector<std::optional<LoadPoint>> points(loads.size());
  engine::for_each_index(loads.size(), [&](std::size_t i) {
    const Prediction run = brief.progress.predict(with_more_traffic(scenario, loads[i] / *plan.load));
    const auto& metrics = std::get<ServingMetrics>(run.metrics);
    if (metrics.ttft)
      points[i] = {loads[i], *metrics.ttft, metrics.tpot, *metrics.latency,
                   metrics.slo_met ? std::optional(meets_slo(brief, run)) : std::nullopt};
  });
  for (const auto& point : points)
    if (point) planning.load_curve.push_back(*point);

  const auto missed = std::ranges::find_if(planning.load_curve, [&](const LoadPoint& point) {
    return point.load > *plan.load && point.slo_met == false;
  });
  if (missed == planning.load_curve.end() || missed == planning.load_curve.begin()) return;
  const auto holds = [&](double times) {
    return run_within_slo(brief, with_more_traffic(scenario, times)).has_value();
  };
  const double times = bisect(std::prev(missed)->load / *plan.load, missed->load / *plan.load, holds);
  planning.most_load = std::min(*plan.load * times, *plan.saturation);
}

}  // namespace roofcast::analysis

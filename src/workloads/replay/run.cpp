// The `replay` workload: a recorded run's operations, scaled to the cluster and simulated from their
// dependencies.
#include "roofcast/workloads/run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "measure.hpp"
#include "remarks.hpp"
#include "replay_insight.hpp"
#include "roofcast/spec/cluster_facts.hpp"

namespace roofcast::workloads {
namespace {

using namespace replay;

constexpr std::size_t series_points = 200;
constexpr int largest_world = 1 << 20;

// The hardware that the trace ran on: undisturbed, and with nodes enough for its ranks.
Cluster recording_cluster(Cluster cluster, int world) {
  cluster.degraded.clear();
  cluster.neighbors.clear();
  Pool& last = cluster.pools.back();
  const int lacking = world - accelerator_count(cluster);
  if (lacking > 0) last.nodes += (lacking + last.node.accelerators - 1) / last.node.accelerators;
  return cluster;
}

Extent extent_of(const ReplayWorkload& workload, const hardware::Topology& topology) {
  const Replay& replay = *workload.replay;
  const Recording& recording = *replay.recording;
  const int ranks = replay.ranks.value_or(topology.ranks());
  if (ranks > topology.ranks())
    throw InputError(
        workload.origin,
        fmt::format("workload.ranks is {}, and the cluster has {} accelerators", ranks, topology.ranks()),
        "add nodes, or leave the key out");
  const int available = replay.recorded_on ? accelerator_count(*replay.recorded_on) : topology.ranks();
  const int world = world_of(recording, std::min(available, replay.ranks.value_or(available)));
  if (world > largest_world)
    throw InputError(workload.origin, fmt::format("the trace names {} ranks", world),
                     "check the ranks in its files");
  if (recording.format == RecordingFormat::chakra && !replay.ranks && ranks < std::ssize(recording.ranks))
    throw InputError(
        workload.origin,
        fmt::format("the trace has {} ranks, and the cluster {} accelerators", recording.ranks.size(), ranks),
        "add nodes, or replay only some of them with workload.ranks");
  return {world, ranks};
}

// A trace that ends within a few turns may run wholly inside one of its own. Step after step, its kernels
// would get only their share of the time.
void hold_to_share(const hardware::Topology& topology, const Lowered& lowered, Prediction& prediction) {
  constexpr double enough_rounds = 10;
  const Cluster& cluster = topology.cluster();
  const Virtualization& sharing = cluster.virtualization;
  auto& metrics = std::get<ReplayMetrics>(prediction.metrics);
  const auto rivals =
      static_cast<double>(std::ranges::count(cluster.neighbors, Component::accelerator, &Neighbor::resource));
  const double turns = sharing.scheduler == VgpuScheduler::fixed_share ? sharing.tenants : 1 + rivals;
  if (!topology.is_time_sliced() || turns == 1 ||
      metrics.time >= sharing.time_slice * (turns * enough_rounds))
    return;
  prediction.warnings.emplace_back(
      "The trace lasts only a few turns on the shared accelerator, so its time depends on where in a turn it "
      "starts; record more steps.");
  if (!metrics.step_time || sharing.scheduler == VgpuScheduler::best_effort) return;

  const auto steps = static_cast<double>(metrics.details->steps);
  const double kernels = std::ranges::max(lowered.lanes, {}, [](const LoweredLane& lane) {
                           return lane.totals.kernels;
                         }).totals.kernels;
  const Duration sustained(std::min(kernels / steps, metrics.step_time->value) * turns);
  if (sustained <= *metrics.step_time) return;
  const Duration waiting = (sustained - *metrics.step_time) * steps;
  (*prediction.time_shares)[Cause::virtualization] += waiting / metrics.time;
  prediction.time_shares = prediction.time_shares->shares();
  if (auto& range = prediction.uncertainty) {
    range->low *= sustained / *metrics.step_time;
    range->high *= sustained / *metrics.step_time;
  }
  metrics.time += waiting;
  metrics.step_time = sustained;
}

struct Recorder : engine::Driver {
  explicit Recorder(const engine::Simulator& running) : simulator(&running) {}
  void on_finish(engine::Tag tag) override { ends[static_cast<engine::NodeId>(tag)] = simulator->now(); }

  const engine::Simulator* simulator;
  EndTimes ends;
};

}  // namespace

Prediction run(const ReplayWorkload& workload, const Context& context) {
  const Replay& replay = *workload.replay;
  const Recording& recording = *replay.recording;
  const hardware::Topology& topology = context.topology;
  const Extent extent = extent_of(workload, topology);
  const Cluster old_cluster =
      recording_cluster(replay.recorded_on.value_or(topology.cluster()), extent.world);
  const hardware::Topology old_topology(old_cluster);
  const bool fold = context.shortcuts.fold_ranks;
  Lanes old_lanes(recording, {extent.world, extent.world}, old_topology, fold, false, workload.origin);
  Lanes lanes(recording, extent, topology, fold, workload.ideal, workload.origin);

  Resources resources(topology);
  const Lowered lowered = lower(workload, old_lanes, lanes, resources);
  if (context.observer.event_graph) context.observer.event_graph(lowered.graph);

  std::vector<engine::Owner> owners;
  for (const Lane& lane : lanes.all()) owners.push_back({static_cast<double>(lane.weight)});
  owners.push_back({static_cast<double>(topology.ranks() - extent.ranks)});  // those left idle
  engine::Simulator simulator(resources.all(), owners);
  Recorder recorder(simulator);
  Insight* const shown = context.observer.insight;
  std::optional<insight::Recorder> watcher;
  if (shown)
    watcher.emplace(recorder_of_lanes(lanes, resources, shown->limits)).watch(simulator, lowered.graph);
  simulator.launch(lowered.graph);
  simulator.run(recorder);
  if (watcher) show_replay(*watcher, lanes, lowered, Duration(simulator.now()), *shown);

  const ReplayMetrics metrics = measure(recording, lanes, lowered, recorder.ends, Duration(simulator.now()));
  Prediction prediction{.metrics = metrics,
                        .uncertainty = workload.ideal ? std::nullopt : range_of(recording, metrics),
                        .time_shares = simulator.attribution().shares(),
                        .assumptions = resources.assumptions()};
  if (simulator.now() > 0)
    prediction.series = {utilization_series(simulator, topology.ranks(), series_points)};
  hold_to_share(topology, lowered, prediction);
  add_remarks(workload, topology.cluster(), extent, lowered, prediction);
  return prediction;
}

}  // namespace roofcast::workloads

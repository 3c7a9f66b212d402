#include "replay_insight.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "../insight/kernel_tally.hpp"
#include "kernel_scaling.hpp"

namespace roofcast::workloads::replay {
namespace {

constexpr double rounding_of_times = 0.01;

// All launches of one activity.
struct Launches {
  double count = 0;
  costs::KernelCost cost;
};

std::vector<Launches> launches_by_activity(const LoweredLane& lane, const engine::EventGraph& graph) {
  const RankRecording& program = *lane.program;
  std::vector<Launches> all(program.activities.size());
  for (OpId op = 0; op < program.ops.size(); ++op) {
    if (program.ops[op].kind != OpKind::kernel) continue;
    const CauseTimes& alone = graph.work(graph.nodes()[lane.first_node + op].work).alone;
    Launches& launches = all[program.ops[op].what];
    ++launches.count;
    launches.cost += {Duration(alone[Cause::compute]), Duration(alone[Cause::memory_bandwidth])};
  }
  return all;
}

Roofline roofline_of_kernels(const Lanes& lanes, const Lowered& lowered, Duration time) {
  insight::KernelTally tally;
  for (std::size_t index = 0; index < lowered.lanes.size(); ++index) {
    const Lane& lane = lanes.all()[index];
    const Accelerator& accelerator = lanes.topology().accelerator(lane.rank);
    const std::vector<Launches> all = launches_by_activity(lowered.lanes[index], lowered.graph);
    for (std::size_t what = 0; what < all.size(); ++what) {
      if (all[what].count == 0) continue;
      const Activity& kernel = lowered.lanes[index].program->activities[what];
      auto [type, work] = work_of_shape(kernel, accelerator);
      work = work * all[what].count;
      // An operator's helper kernels have its shape too, and are too short to have done its work.
      const Duration least = std::max(work.flops / accelerator.peak(type).value_or(FlopRate(1)),
                                      work.traffic / accelerator.memory_bandwidth);
      if (least > all[what].cost.time() * (1 + rounding_of_times)) work = {};
      tally.add(accelerator, {kernel.name, type, work, all[what].cost}, lane.weight);
    }
  }
  Roofline roofline = tally.roofline(time * lanes.topology().ranks());
  if (std::ranges::count(roofline.kernels, Bytes(), &KernelGroup::traffic) > 0)
    roofline.notes.emplace_back(
        "Kernels have no place on the roofline where the trace lacks their shapes, or where they ran "
        "faster than their operator's shape allows.");
  return roofline;
}

}  // namespace

std::unique_ptr<insight::Recorder> recorder_of_lanes(const Lanes& lanes, const InsightLimits& limits) {
  std::vector<insight::Actor> actors;
  for (const Lane& lane : lanes.all())
    actors.push_back({fmt::format("rank {}", lane.rank), static_cast<double>(lane.weight), lane.rank});
  actors.push_back({"unused", lanes.owners().back().weight, lanes.topology().ranks() - 1});
  return std::make_unique<insight::Recorder>(lanes.table(), std::move(actors), limits);
}

void show_replay(const insight::Recorder& recorder, const Lanes& lanes, const Lowered& lowered, Duration time,
                 bool adds_turns, Insight& shown) {
  shown.timeline = recorder.timeline("the replay", time.value);
  if (adds_turns)
    shown.timeline.notes.emplace_back(
        "The result adds the wait for other tenants' turns that a longer run would have.");
  shown.roofline = roofline_of_kernels(lanes, lowered, time);
  shown.cluster = recorder.cluster_map(time.value, lanes.resource_classes());
}

}  // namespace roofcast::workloads::replay

#include "hidden_causes.hpp"

#include <utility>
#include <vector>

namespace roofcast::workloads::training {
namespace {

// A slow link is already in its transfers' time alone, so the engine sees the stages that wait for it as a
// bubble. Each kind of link gets what the bubble shrinks by when it is mended.
std::vector<CauseShift> bubble_of_slow_links(const Job& job, const Context& context, const StepResult& step) {
  if (job.layout.pipeline == 1) return {};
  std::vector<CauseShift> shifts;
  Cluster cluster = context.topology.cluster();
  double bubble = step.shares[Cause::pipeline_bubble];
  for (const auto& [component, cause] :
       {std::pair(Component::scale_up, Cause::scale_up), std::pair(Component::pcie, Cause::pcie),
        std::pair(Component::network, Cause::network), std::pair(Component::cpu, Cause::host)}) {
    const Component slow = component;
    if (std::erase_if(cluster.degraded, [&](const Degradation& entry) { return entry.resource == slow; }) ==
        0)
      continue;
    const StepResult healthy = simulate_on(cluster, job, context);
    const double left = healthy.shares[Cause::pipeline_bubble] * (healthy.time / step.time);
    if (left >= bubble) continue;
    shifts.push_back({Cause::pipeline_bubble, cause, 1 - left / bubble});
    bubble = left;
  }
  return shifts;
}

// Workers that a full disk holds back still decode each batch, and the engine sees the job wait for that too.
// The wait is the disk's where free decoding would gain nothing.
bool decodes_behind_full_storage(const Job& job, const Context& context, const StepResult& step) {
  constexpr double no_gain = 0.99;
  const Cluster& cluster = context.topology.cluster();
  if (!job.workload->data || cluster.storage.burst || step.shares[Cause::cpu] == 0 ||
      step.shares[Cause::storage] == 0)
    return false;
  TrainingWorkload decoded = *job.workload;
  decoded.data->decode = {};
  Job variant = job;
  variant.workload = &decoded;
  return simulate_on(cluster, variant, context).time >= step.time * no_gain;
}

}  // namespace

std::vector<CauseShift> find_hidden_causes(const Job& job, const Context& context, const StepResult& step) {
  std::vector<CauseShift> shifts = bubble_of_slow_links(job, context, step);
  if (decodes_behind_full_storage(job, context, step)) shifts.push_back({Cause::cpu, Cause::storage});
  return shifts;
}

}  // namespace roofcast::workloads::training

#include "deployment.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "layout_checks.hpp"

namespace roofcast::workloads::serving {
namespace {

KvLayout kv_layout(const ServingWorkload& workload, const Policy& policy) {
  const auto& model = std::get<Transformer>(workload.model.shape);
  const SlidingWindow window = model.window.value_or(SlidingWindow());
  const Count freeing =
      window.layers == model.layers || workload.software.frees_mixed_windows ? window.layers : 0;
  return {policy.block, model.layers - freeing, freeing, window.layers > 0 ? window.tokens : 0};
}

StagePlan plan_stage(const ServingWorkload& workload, const Placement& placement, const Policy& policy,
                     int stage, const Accelerator& accelerator) {
  const ServingParallelism& layout = placement.set->parallelism;
  StagePlan plan{
      .accelerator = &accelerator,
      .slice = slice_model(workload, workload.model, workload.weights, layout, stage, accelerator)};
  if (plan.slice.last && policy.draft_tokens > 0 && workload.speculation->draft_model) {
    const Model& draft = *workload.speculation->draft_model;
    plan.draft = slice_model(workload, draft, draft.weights, {.tensor = layout.tensor}, 0, accelerator);
  }
  plan.memory = plan_memory(workload.software, placement.set->engine.memory_fraction, policy, plan.slice,
                            plan.draft, accelerator.memory, placement.sharers);
  return plan;
}

Count tokens_within(const ReplicaKind& kind, Bytes StageMemory::* room) {
  double tokens = 1e13;  // keeps the count of slots within 64 bits
  for (const StagePlan& stage : kind.stages)
    tokens = std::min(tokens, stage.memory.*room / stage.memory.kv_per_token);
  return static_cast<Count>(std::max(0.0, tokens)) / kind.layout.block * kind.layout.block;
}

// An estimate must not be what refuses most of a workload. Neither bound falls as memory grows, so nor does
// the cache.
void size_cache(ReplicaKind& kind) {
  const Count slots = kind.layout.slots(kind.policy.final_length(kind.policy.lengths.median, 0));
  const Count median = kind.layout.round_up((slots + kind.layout.layers() - 1) / kind.layout.layers());
  const Count limit = tokens_within(kind, &StageMemory::kv_limit);
  kind.kv_tokens = std::min(limit, tokens_within(kind, &StageMemory::kv_budget));
  kind.squeezed = kind.kv_tokens < median && median <= limit;
  if (kind.squeezed) kind.kv_tokens = median;
}

ReplicaKind plan_kind(const ServingWorkload& workload, const hardware::Topology& topology,
                      const Placement& placement, const std::vector<RequestOutcome>& requests) {
  ReplicaKind kind{.first = placement,
                   .policy = resolve_policy(workload, *placement.set, placement.duty,
                                            topology.accelerator(placement.stages.front()), requests)};
  check_engine(workload, placement, kind.policy);
  kind.layout = kv_layout(workload, kind.policy);
  for (std::size_t stage = 0; stage < placement.stages.size(); ++stage)
    kind.stages.push_back(plan_stage(workload, placement, kind.policy, static_cast<int>(stage),
                                     topology.accelerator(placement.stages[stage])));
  size_cache(kind);
  return kind;
}

// Replicas are alike if their stages have the same pools and the same positions in their nodes.
using KindKey = std::tuple<Duty, int, std::vector<std::tuple<const Pool*, int, int>>>;

KindKey key_of(const Placement& placement, const hardware::Topology& topology) {
  KindKey key{placement.duty, placement.sharers, {}};
  const bool alone = placement.stages.size() == 1 && placement.width() == 1;
  for (const hardware::Rank rank : placement.stages)
    std::get<2>(key).emplace_back(&topology.pool_of(rank), alone ? 0 : rank - topology.domain_of(rank),
                                  topology.node_of(rank) - topology.node_of(placement.stages.front()));
  return key;
}

}  // namespace

const StagePlan& ReplicaKind::tightest() const {
  return *std::ranges::min_element(stages, {}, [](const StagePlan& stage) {
    return std::pair(stage.memory.kv_limit > Bytes(), stage.memory.kv_room() / stage.memory.kv_per_token);
  });
}

Deployment::Deployment(const ServingWorkload& workload, const hardware::Topology& topology,
                       const std::vector<RequestOutcome>& requests) {
  check_layouts(workload);
  std::map<KindKey, const ReplicaKind*> known;
  for (Placement& placement : place_replicas(workload, topology)) {
    const ReplicaKind*& kind = known[key_of(placement, topology)];
    if (!kind) kind = &kinds_.emplace_back(plan_kind(workload, topology, placement, requests));
    replicas_.push_back({std::move(placement), kind});
  }
}

const ReplicaKind& Deployment::tightest() const {
  return *std::ranges::min_element(kinds_, {}, [](const ReplicaKind& kind) {
    return std::tuple(kind.fits(), kind.policy.duty == Duty::prefill, kind.kv_slots());
  });
}

MemoryUse Deployment::memory() const {
  const ReplicaKind& kind = tightest();
  MemoryUse use = kind.tightest().memory.use(kind.kv_tokens);
  use.kv_cache_tokens = kind.kv_slots() / kind.layout.layers();
  return use;
}

}  // namespace roofcast::workloads::serving

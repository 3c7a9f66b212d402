#include "choices.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <functional>

#include "roofcast/units/text.hpp"

namespace roofcast::workloads::training {
namespace {

constexpr int most_doublings = 10;

std::vector<Count> micro_batches_of(const Job& job) {
  if (job.workload->micro_batch) return {*job.workload->micro_batch};
  const std::vector<int> sizes = divisors(job.replica_batch());
  return {sizes.begin(), sizes.end()};
}

// Frameworks interleave only where the chunks come out even, with or without slots for the embedding and
// loss.
std::vector<int> virtual_stages_of(const Job& job) {
  std::vector<int> counts{job.layout.virtual_stages};
  if (job.workload->parallelism.virtual_stages || job.layout.pipeline == 1 || !job.software().interleaves ||
      job.workload->parallelism.schedule == PipelineSchedule::gpipe)
    return counts;
  const Count layers = job.transformer->layers;
  for (Count chunks = 2 * static_cast<Count>(job.layout.pipeline); chunks <= layers + 2;
       chunks += job.layout.pipeline)
    if (layers % chunks == 0 || (layers + 2) % chunks == 0)
      counts.push_back(static_cast<int>(chunks / job.layout.pipeline));
  return counts;
}

std::vector<Recompute> recomputations_of(const Job& job) {
  if (job.workload->recompute) return {*job.workload->recompute};
  return {Recompute::none, Recompute::selective, Recompute::full};
}

// Tries changes to a job that does not fit.
class Remedies {
 public:
  Remedies(const Job& job, const hardware::Topology& topology) : job_(job), topology_(&topology) {}

  std::vector<std::string> single_changes() const {
    std::vector<std::string> found;
    const auto offer = [&](const std::string& setting, const std::function<void(Job&)>& change) {
      Job changed = job_;
      change(changed);
      const bool helps = fits(changed, topology_->ranks());
      if (helps) found.push_back(setting);
      return helps;
    };
    for (const Sharding sharding : {Sharding::zero1, Sharding::zero2, Sharding::fsdp})
      if (offer(fmt::format("sharding: {}", name_of(sharding)),
                [&](Job& job) { job.layout.sharding = sharding; }))
        break;
    for (const Recompute recompute : {Recompute::selective, Recompute::full})
      if (offer(fmt::format("recompute: {}", name_of(recompute)),
                [&](Job& job) { job.layout.recompute = recompute; }))
        break;
    for (Count size = job_.layout.micro_batch / 2; size >= 1; size /= 2)
      if (offer(fmt::format("micro_batch: {}", size), [&](Job& job) { job.layout.micro_batch = size; }))
        break;
    for (int tensor = 2 * job_.layout.tensor; tensor <= topology_->pool_of(0).scale_up_domain; tensor *= 2)
      if (offer(fmt::format("parallelism.tensor: {}", tensor), [&](Job& job) { job.layout.tensor = tensor; }))
        break;
    for (int pipeline = 2 * job_.layout.pipeline; pipeline <= topology_->ranks(); pipeline *= 2)
      if (offer(fmt::format("parallelism.pipeline: {}", pipeline),
                [&](Job& job) { job.layout.pipeline = pipeline; }))
        break;
    for (int expert = 2 * job_.layout.expert; expert <= job_.stage_ranks(); expert *= 2)
      if (offer(fmt::format("parallelism.expert: {}", expert), [&](Job& job) { job.layout.expert = expert; }))
        break;
    for (int context = 2 * job_.layout.context; context <= job_.replicas(); context *= 2)
      if (offer(fmt::format("parallelism.context: {}", context),
                [&](Job& job) { job.layout.context = context; }))
        break;
    if (job_.offload == Offload::none && !topology_->accelerator(0).unified_memory)
      offer("offload: optimizer", [](Job& job) { job.offload = Offload::optimizer; });
    return found;
  }

  // Everything that saves memory at once, on as many nodes as it takes.
  std::string last_resort() const {
    Job lean = job_;
    lean.layout.sharding = Sharding::fsdp;
    lean.layout.recompute = Recompute::full;
    lean.layout.micro_batch = 1;
    TrainingWorkload workload = *job_.workload;
    lean.workload = &workload;
    const Count unit = job_.layout.data;
    for (int times = 1; times <= 1 << most_doublings; times *= 2) {
      workload.global_batch =
          (job_.workload->global_batch + unit * times - 1) / (unit * times) * unit * times;
      if (!fits(lean, topology_->ranks() * times)) continue;
      std::string settings = "sharding: fsdp, recompute: full and micro_batch: 1";
      if (times > 1) settings += fmt::format(", on {} nodes", topology_->nodes() * times);
      if (workload.global_batch != job_.workload->global_batch)
        settings += fmt::format(", with global_batch: {}", workload.global_batch);
      return "It would fit with all of " + settings + ".";
    }
    return "Shorten the sequence, or split it or the layers over more accelerators.";
  }

 private:
  bool fits(Job job, int ranks) const {
    return job.settle(ranks, topology_->pool_of(0).scale_up_domain).empty() &&
           plan_memory(job, topology_->cluster()).fits_with_allowance();
  }

  Job job_;
  const hardware::Topology* topology_;
};

}  // namespace

Shortlist::Shortlist(const Job& asked, const hardware::Topology& topology)
    : cluster_(&topology.cluster()), bound_(topology) {
  Job job = asked;
  for (const Count micro_batch : micro_batches_of(asked)) {
    job.set_micro_batch(micro_batch);
    for (const int virtual_stages : virtual_stages_of(asked)) {
      job.layout.virtual_stages = virtual_stages;
      entries_.push_back({{job, bound_.of(job, StepBound::Detail::rough)}});
    }
  }
}

Duration Shortlist::least_time() const {
  return std::ranges::min(entries_, {}, &Entry::least_time).least_time();
}

std::optional<Choice> Shortlist::next(Duration to_beat) {
  while (!entries_.empty()) {
    const auto first = std::ranges::min_element(entries_, {}, &Entry::least_time);
    if (first->least_time() >= to_beat) break;
    if (first->fits) {
      const Choice choice = first->choice;
      entries_.erase(first);
      return choice;
    }
    Job& job = first->choice.job;
    first->fits = std::ranges::any_of(recomputations_of(job), [&](Recompute recompute) {
      job.layout.recompute = recompute;
      return plan_memory(job, *cluster_).fits_with_allowance();
    });
    if (first->fits)
      first->choice.least_time = bound_.of(job, StepBound::Detail::full);
    else
      entries_.erase(first);
  }
  return std::nullopt;
}

Job leanest(const Job& job) {
  Job lean = job;
  lean.layout.recompute = job.workload->recompute.value_or(Recompute::full);
  return lean;
}

std::string explain_misfit(const Job& job, const hardware::Topology& topology) {
  const MemoryPlan plan = plan_memory(job, topology.cluster());
  const std::string excess =
      plan.fits_host()
          ? fmt::format("The fullest accelerator must hold {} of tensors, {} more than its {}.",
                        to_binary_string(plan.live), to_binary_string(plan.live - plan.fullest.capacity),
                        to_binary_string(plan.fullest.capacity))
          : fmt::format("The offloaded state takes {} of a node's memory, {} more than its {}.",
                        to_binary_string(plan.offloaded),
                        to_binary_string(plan.offloaded - plan.host_capacity),
                        to_binary_string(plan.host_capacity));
  const Remedies remedies(job, topology);
  const std::vector<std::string> changes = remedies.single_changes();
  return excess + " " +
         (changes.empty() ? remedies.last_resort()
                          : fmt::format("It would fit with {}.", fmt::join(changes, ", or ")));
}

}  // namespace roofcast::workloads::training

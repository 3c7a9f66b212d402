#include "fastest.hpp"

#include <optional>
#include <utility>

namespace roofcast::workloads::training {

std::optional<Job> first_choice(Shortlist& shortlist, const Job& asked, const Cluster& cluster) {
  if (const auto choice = shortlist.next()) return choice->job;
  return plan_memory(leanest(asked), cluster).fits() ? std::optional(leanest(asked)) : std::nullopt;
}

Fastest find_fastest(const Job& first, Shortlist& rest, Lanes& lanes, const Context& context) {
  std::optional<Fastest> best;
  std::optional<Choice> choice = Choice{first};
  for (double tried = 0; choice; choice = rest.next(best->step.time), ++tried) {
    if (context.observer.progress) context.observer.progress(tried / (tried + 1));
    Step step(choice->job, lanes, context.shortcuts.merge_kernels);
    StepResult result = step.simulate();
    if (best && result.time >= best->step.time) continue;
    best = {choice->job, std::move(result)};
    if (context.observer.event_graph) context.observer.event_graph(step.graph());
  }
  return std::move(*best);
}

}  // namespace roofcast::workloads::training

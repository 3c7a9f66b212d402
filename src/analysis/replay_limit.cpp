#include "roofcast/analysis/replay_limit.hpp"

#include "roofcast/spec/recording.hpp"

namespace roofcast::analysis {

ReplayLimit replay_limit_of(const Prediction& prediction) {
  constexpr Share dominant_delay{0.2};
  constexpr double starved_share = 0.05;
  const auto* metrics = std::get_if<ReplayMetrics>(&prediction.metrics);
  if (metrics == nullptr || !prediction.time_shares) return ReplayLimit::largest_cause;
  const auto& slow = metrics->details->slow_rank;
  const bool has_slow_rank = slow && slow->delay > dominant_delay;
  const bool is_starved =
      metrics->details->has_paced_loader && (*prediction.time_shares)[Cause::cpu] > starved_share;
  // While all wait for their batches, a slow rank costs nothing, unless it is the one whose loader is slow.
  if (has_slow_rank && (!is_starved || slow->cause == Cause::cpu)) return ReplayLimit::slow_rank;
  return is_starved ? ReplayLimit::loader : ReplayLimit::largest_cause;
}

}  // namespace roofcast::analysis

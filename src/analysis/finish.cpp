// A trial's time is multiplied by exp(e), where e is the error of the speed. The errors on published runs
// have heavy tails, so e is taken to be Laplace: P(|e| > x) = exp(-x / b). A range that holds 80% is b ln 5
// wide on each side.
#include "roofcast/analysis/finish.hpp"

#include <algorithm>
#include <cmath>
#include <variant>
#include <vector>

namespace roofcast::analysis {
namespace {

struct Endings {
  std::vector<Duration> times;  // equally likely
  double scale = 0;             // b

  double chance_after(Duration time) const {
    double sum = 0;
    for (const Duration own : times) {
      const double room = std::log(time / own);
      const double tail = scale > 0 ? std::exp(-std::abs(room) / scale) / 2 : 0;
      sum += room >= 0 ? tail : 1 - tail;
    }
    return sum / static_cast<double>(times.size());
  }
};

std::optional<Endings> endings_of(const Prediction& prediction) {
  const auto* job = std::get_if<TrainingMetrics>(&prediction.metrics);
  if (job == nullptr || !job->duration || prediction.infeasible) return std::nullopt;
  Endings endings;
  for (const Trial& trial : prediction.trials) endings.times.push_back(trial.duration);
  if (endings.times.empty()) endings.times.push_back(*job->duration);
  if (const auto& range = prediction.uncertainty)
    endings.scale = std::log(range->high / range->low) / 2 / std::log(5.0);
  return endings;
}

}  // namespace

std::optional<double> chance_to_exceed(const Prediction& prediction, Duration time) {
  const std::optional<Endings> endings = endings_of(prediction);
  return endings ? std::optional(endings->chance_after(time)) : std::nullopt;
}

std::optional<Duration> time_to_finish(const Prediction& prediction, double chance) {
  constexpr int halvings = 40;
  constexpr double widest_error = 100;
  const std::optional<Endings> endings = endings_of(prediction);
  if (!endings) return std::nullopt;
  Duration early = std::ranges::min(endings->times) / widest_error;
  Duration late = std::ranges::max(endings->times) * widest_error;
  for (int i = 0; i < halvings; ++i) {
    const Duration middle = early * std::sqrt(late / early);
    (endings->chance_after(middle) > 1 - chance + 1e-12 ? early : late) = middle;
  }
  return late;
}

}  // namespace roofcast::analysis

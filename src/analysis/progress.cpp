#include "progress.hpp"

#include <algorithm>

namespace roofcast::analysis {

void Progress::tell() const {
  if (callback_)
    callback_(
        std::min(1.0, static_cast<double>(done_) / static_cast<double>(std::max<std::size_t>(1, total_))));
}

void Progress::advance() {
  ++done_;
  tell();
}

Prediction Progress::predict(const Scenario& scenario, PredictOptions options) const {
  if (callback_) options.progress = [this](double /*of_this_run*/) { tell(); };
  return analysis::predict(scenario, options);
}

}  // namespace roofcast::analysis

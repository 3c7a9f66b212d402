// How far a study of many simulations has come.
#pragma once

#include <atomic>
#include <cstddef>
#include <utility>

#include "roofcast/analysis/predict.hpp"
#include "roofcast/analysis/study.hpp"

namespace roofcast::analysis {

// Counts simulations. Each calls back as it goes too, so that a long one can be cancelled.
class Progress {
 public:
  explicit Progress(OnProgress callback) : callback_(std::move(callback)) {}

  void expect(std::size_t more) { total_ += more; }
  void tell() const;
  void advance();
  Prediction predict(const Scenario& scenario, PredictOptions options = {}) const;

 private:
  OnProgress callback_;
  std::atomic<std::size_t> done_ = 0;
  std::atomic<std::size_t> total_ = 0;
};

}  // namespace roofcast::analysis

// A quantity over time, in bounded memory.
#pragma once

#include <cstddef>
#include <vector>

#include "roofcast/engine/work.hpp"

namespace roofcast::engine {

class TimeSeries {
 public:
  // Adds `level` over [from, to]. Intervals may overlap and come in any order.
  void add(Seconds from, Seconds to, double level);

  // The mean level in each of `points` equal parts of [0, end].
  std::vector<double> means(Seconds end, std::size_t points) const;

 private:
  struct Interval {
    Seconds from = 0;
    Seconds to = 0;
    double level = 0;
  };

  void bin_pending();
  void widen_to(Seconds time);
  std::vector<double> areas() const;

  std::vector<Interval> pending_;  // binned in batches, so that a short run never pays for bins
  Seconds width_ = 0;              // of a bin; doubles as time goes on
  std::vector<double> partial_;    // area from intervals that cover a part of the bin
  std::vector<double> steps_;      // change, at the bin's start, in the level of those that cover all of it
};

}  // namespace roofcast::engine

// The services on a card, under their own traffic, as each of them feels the others.
#pragma once

#include "roofcast/analysis/pack.hpp"

namespace roofcast::analysis {

// A service is busy while it has a request to answer.
struct Spells {
  double busy_share = 0;
  Duration idle;  // the mean
};

Spells spells_of(const Prediction& served);

class TypicalNeighbors {
 public:
  // Of two tenants or more, each with its runs beside idle and saturating neighbours.
  explicit TypicalNeighbors(const SharedCard& card);

  // As items of `cluster.neighbors`.
  std::vector<std::string> of(std::size_t seat) const;

 private:
  struct Habit {
    Spells alone;
    double crowded_share = 0;  // busy, beside saturating neighbours
    double load = 1;           // of the accelerator, while it is busy
  };

  std::vector<double> busy_shares_beside(std::size_t seat) const;

  std::vector<Habit> habits_;
};

}  // namespace roofcast::analysis

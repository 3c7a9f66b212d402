// A scenario to its prediction.
#pragma once

#include <functional>
#include <iosfwd>

#include "roofcast/spec/prediction.hpp"
#include "roofcast/spec/scenario.hpp"

namespace roofcast {
struct Insight;
}

namespace roofcast::analysis {

struct PredictOptions {
  std::function<void(double done)> progress;  // from 0 to 1; may be empty
  std::ostream* graphviz = nullptr;           // receives the topology and the event graph
  bool stops_at_missed_slo = false;           // see workloads::Context
  Insight* insight = nullptr;                 // receives the timeline, the kernels and the links' loads
};

// Throws InputError for a scenario that cannot be. Safe to call from several threads.
Prediction predict(const Scenario& scenario, const PredictOptions& options = {});

}  // namespace roofcast::analysis

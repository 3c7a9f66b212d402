// The whole of roofcast's C++ library. Bad input throws InputError. Nothing prints, exits or writes a file.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "roofcast/error.hpp"
#include "roofcast/export.hpp"
#include "roofcast/results.hpp"
#include "roofcast/scenario.hpp"
#include "roofcast/version.hpp"

namespace roofcast {  // NOLINT(modernize-concat-nested-namespaces): for C++17
inline namespace v1 {

struct Options {
  int threads = 0;  // 0: one for each core
  // Takes the share done, which never falls and ends at 1: from any thread, but one at a time. An exception
  // from it cancels the work and reaches the caller.
  std::function<void(double done)> progress{};
  bool exhaustive = false;  // `plan` prunes no candidate
};

// Each is as after --vary: "cluster.nodes=8..64:x2" or "workload.precision=bf16,fp8". The last changes
// fastest.
using Vary = std::vector<std::string>;

// How fast, how expensive, and limited by what.
ROOFCAST_EXPORT Result run(const Scenario& scenario, const Options& options = {});

// Ranks the changes that would speed it up, by simulating each.
ROOFCAST_EXPORT Explanation explain(const Scenario& scenario, const Options& options = {});

// Sets offers side by side. Each is labelled by its `name`, or else by its file.
ROOFCAST_EXPORT Comparison compare(const std::vector<Scenario>& offers, const Options& options = {});

// Runs it at every combination of some keys' values.
ROOFCAST_EXPORT Sweep sweep(const Scenario& scenario, const Vary& vary, const Options& options = {});

// The cheapest set-ups that meet its SLO, deadline or budget. `vary` adds to its `plan.vary`.
ROOFCAST_EXPORT Planning plan(const Scenario& scenario, const Vary& vary = {}, const Options& options = {});

}  // namespace v1
}  // namespace roofcast

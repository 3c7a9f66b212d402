// Where 80% of real measurements should fall, from the errors on runs that were left out of the fit.
#pragma once

#include <span>

#include "roofcast/spec/prediction.hpp"
#include "roofcast/spec/scenario.hpp"

namespace roofcast::analysis {

// What makes two runs alike.
struct Traits {
  std::string software;  // without its version
  std::string family;
  double accelerators = 0;
  double parameters = 0;  // 0 without a model
};

Traits traits_of(const Scenario& scenario);

// One row of validation/*-errors.csv. The errors are logarithms of predicted over measured.
struct PastError {
  std::string metric;
  std::string setup;
  Traits traits;
  double held_out = 0;
  double from_priors = 0;  // with no constant of its fit fitted
};

std::vector<PastError> parse_errors(std::string_view csv, const std::string& name);
std::string errors_csv(std::span<const PastError> errors);
std::span<const PastError> built_in_errors();

// The range is the prediction times exp(-width) to exp(width).
struct Spread {
  double width = 0;
  std::string basis;
};

// `errors` are all of one metric. `unmeasured` names what else the scenario has that none of their runs did.
Spread spread_of(const Traits& traits, std::span<const PastError* const> errors,
                 std::vector<std::string> unmeasured = {});

// The factor by which everything takes longer at the slow end of the range. Only training and serving have
// one, and not under the `ideal` profile.
std::optional<double> slowdown_at_worst(const Scenario& scenario);

// Empty for a graph, for the `ideal` profile and where nothing ran.
std::optional<Uncertainty> uncertainty_of(const Scenario& scenario, const Prediction& prediction);

}  // namespace roofcast::analysis

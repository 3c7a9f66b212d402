// How much more a fleet can take.
#pragma once

#include "searches.hpp"

namespace roofcast::analysis {

// Empty where requests wait for answers, or all come at once.
std::optional<Frequency> load_of(const Scenario& scenario, const Prediction& prediction);
// The requests that it completes while it always has a queue.
std::optional<Frequency> saturation_of(const Brief& brief, Scenario scenario);
// A short trace can end before a queue that grows without end has broken the SLO.
bool keeps_up(const Brief& brief, const Scenario& scenario, const Prediction& prediction);

// Whether it would meet the SLO if everything took this many times as long.
bool bears(const Brief& brief, const Scenario& scenario, double slowdown);
// For a plan that meets the SLO; see Plan::margin. It is found to about 2%, and is at most 300%.
double margin_of(const Brief& brief, const Scenario& scenario, std::optional<double> uncertainty);

// Planning::load_curve and Planning::most_load, for a plan with a load.
void add_load_curve(const Brief& brief, const Scenario& scenario, const Plan& plan, Planning& planning);

}  // namespace roofcast::analysis

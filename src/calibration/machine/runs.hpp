// Whole runs: those that the user measured, and the job that they care about.
#pragma once

#include "machine.hpp"

namespace roofcast::calibration {

// Without any profile that it names.
Scenario uncalibrated(const formats::Value& scenario, const formats::Catalog& catalog);

// How a profile of the other files applies to this scenario.
formats::ProfileUse use_in(const formats::Value& scenario, const formats::Catalog& catalog);

// Fits each software's constants, on the hardware as the result's profile has it so far.
void fit_runs(std::span<const formats::Case> runs, const formats::Catalog& catalog, Calibration& result);

// Of the result's profile and stragglers.
JobEffects effects_on(const formats::Value& job, const Calibration& result, const formats::Catalog& catalog);

}  // namespace roofcast::calibration

// Measured runs of whole scenarios, as a problem to fit.
#pragma once

#include <filesystem>
#include <span>

#include "roofcast/calibration/fit.hpp"

namespace roofcast::calibration {

// Each file holds cases, as `validate` reads them. Throws InputError.
Problem case_problem(std::span<const std::filesystem::path> files, const formats::Catalog& catalog);

}  // namespace roofcast::calibration

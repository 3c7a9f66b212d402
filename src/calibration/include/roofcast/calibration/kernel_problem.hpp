// Tables of kernel timings, as a problem to fit. docs/kernels.md describes their columns.
#pragma once

#include <filesystem>
#include <span>

#include "roofcast/calibration/fit.hpp"

namespace roofcast::calibration {

// Each file is a table of GEMMs or of attention kernels. Throws InputError.
Problem kernel_problem(std::span<const std::filesystem::path> files, const formats::Catalog& catalog);

}  // namespace roofcast::calibration

// What a framework reported of one run, joined with the scenario that says what ran.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

#include "roofcast/formats/case_file.hpp"
#include "roofcast/formats/catalog.hpp"

namespace roofcast::formats {

// Percentiles are worth checking, but swing too much to fit constants to.
enum class RunFigures : std::uint8_t { means, with_tails };

// From the result of `vllm bench serve`, or a training run's step times. Empty where the text is neither.
// Throws InputError where it is damaged, and where `job` is null or describes another run.
std::optional<Case> parse_measured_run(std::string_view text, const std::filesystem::path& file,
                                       const Value& job, const Catalog& catalog, RunFigures figures);

}  // namespace roofcast::formats

// The result of `vllm bench serve`, as a measured run.
#pragma once

#include <optional>

#include "roofcast/formats/case_file.hpp"

namespace roofcast::formats {

struct ServingBenchmark {
  std::string model;
  Value requests;  // a serving workload's, which reads the lengths from the same file
  std::vector<Measurement> measured;
  std::vector<Measurement> tails;
};

// Empty where the text is no such result. Throws InputError where it is one, and is damaged.
std::optional<ServingBenchmark> parse_serving_benchmark(std::string_view text,
                                                        const std::filesystem::path& file);

}  // namespace roofcast::formats

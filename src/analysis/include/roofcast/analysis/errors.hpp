// How far predictions are from measurements, by metric and by source.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace roofcast::analysis {

struct Comparison {
  std::string metric;
  std::string source;
  double measured = 0;
  std::optional<double> predicted;  // empty where the run was refused

  // A refusal is 100% off.
  double error() const { return predicted.value_or(0) / measured - 1; }
};

inline constexpr std::string_view all_sources = "all";

// Of the errors' sizes.
struct ErrorSummary {
  std::string metric;
  std::string source;
  std::size_t count = 0;
  std::size_t refused = 0;
  double median = 0;
  double mean = 0;
  double p90 = 0;
  double bias = 0;  // the median with its sign
};

// For each metric in order of name: its sources in order of name, and then all of them together.
std::vector<ErrorSummary> summarize(std::span<const Comparison> comparisons);

}  // namespace roofcast::analysis

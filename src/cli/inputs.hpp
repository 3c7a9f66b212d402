// What a command's arguments name: a file, or `-` for standard input.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "command.hpp"
#include "roofcast/analysis/study.hpp"
#include "roofcast/report/html.hpp"

namespace roofcast::cli {

// As messages call it.
std::string input_name(const std::string& argument);
std::string input_text(const std::string& argument, const Console& console);
formats::Value input_document(const std::string& argument, const Console& console);

// Throws InputError where `-` stands more than once. `what` is what each holds, such as "scenario".
void require_one_standard_input(std::span<const std::string> arguments, std::string_view what);

// A scenario, with the argument that named it.
struct ScenarioInput {
  std::string argument;
  analysis::Study study;

  // Its own file, those that it names, and those that these values would.
  std::vector<std::filesystem::path> files(std::span<const Axis> axes = {}) const;
  // Where its relative paths start.
  std::filesystem::path folder() const;
  report::ScenarioText shown() const;
};

}  // namespace roofcast::cli

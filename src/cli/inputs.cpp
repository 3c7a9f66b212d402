#include "inputs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "roofcast/formats/bare_trace.hpp"
#include "roofcast/formats/text_file.hpp"
#include "roofcast/report/shown_scenario.hpp"

namespace roofcast::cli {

std::string input_name(const std::string& argument) {
  return argument == "-" ? std::string(standard_input) : argument;
}

std::string input_text(const std::string& argument, const Console& console) {
  return argument == "-" ? console.read_input() : formats::read_text_file(argument);
}

formats::Value input_document(const std::string& argument, const Console& console) {
  return argument == "-" ? formats::parse_document(console.read_input(), input_name(argument))
                         : formats::read_scenario_or_trace(argument);
}

void require_one_standard_input(std::span<const std::string> arguments, std::string_view what) {
  if (std::ranges::count(arguments, "-") > 1)
    throw InputError({}, fmt::format("standard input holds only one {}", what),
                     "give '-' once, and files for the others");
}

std::vector<std::filesystem::path> ScenarioInput::files(std::span<const Axis> axes) const {
  std::vector<std::filesystem::path> all = study.inputs(axes);
  all.emplace_back(argument);
  return all;
}

std::filesystem::path ScenarioInput::folder() const {
  return std::filesystem::absolute(argument).parent_path();
}

report::ScenarioText ScenarioInput::shown() const {
  return report::shown_scenario(
      study, argument == "-" ? "" : std::filesystem::path(argument).filename().string(), folder());
}

}  // namespace roofcast::cli

#include "step_times.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "../data/words.hpp"
#include "roofcast/formats/table.hpp"
#include "roofcast/units/arithmetic.hpp"
#include "roofcast/units/text.hpp"

namespace roofcast::formats {
namespace {

constexpr std::string_view megatron_time = "elapsed time per iteration (ms):";
constexpr std::string_view megatron_batch = "global batch size:";
// The median of fewer may be a step of the warm-up.
constexpr std::size_t fewest_steps = 3;
constexpr double stalled = 1.5;  // times the median
constexpr auto step_columns =
    std::to_array<std::pair<std::string_view, double>>({{"step_time_s", 1}, {"step_time_ms", 1e-3}});

double above_zero(std::optional<double> number, const Origin& origin) {
  if (number > 0) return *number;
  throw InputError(origin, "this step has no time above 0", "remove the line");
}

std::optional<double> number_after(std::string_view label, std::string_view line) {
  const std::size_t at = line.find(label);
  if (at == std::string_view::npos) return std::nullopt;
  line.remove_prefix(at + label.size());
  return data::to_number(data::trim(line.substr(0, line.find('|'))));
}

StepTimes median_of(std::vector<double> seconds, std::optional<double> batch, const Origin& origin) {
  if (seconds.size() < fewest_steps)
    throw InputError(origin, "it has only " + counted(static_cast<double>(seconds.size()), "step"),
                     "give ten or more, as the first ones include the warm-up");
  std::ranges::sort(seconds);
  const double median = quantile(seconds, 0.5);
  // A warm-up and a checkpoint may be left out, but stalls that recur are part of the run's pace.
  const auto slow = std::ranges::count_if(seconds, [&](double time) { return time > stalled * median; });
  if (slow > std::max(std::ptrdiff_t{2}, std::ssize(seconds) / 10))
    throw InputError(
        origin,
        fmt::format("{} of its {} steps take over {} times the median of {}, so that is not "
                    "the run's pace",
                    slow, seconds.size(), stalled, to_string(Duration(median))),
        "remove those that warm up, evaluate or write a checkpoint; if the loader stalls, describe it "
        "under workload.data and give the mean step as a case");
  return {Duration(median), batch};
}

// Where the batch is ramped up, only the steps with the last one count.
StepTimes read_megatron_log(std::string_view text, const Origin& file) {
  std::vector<double> seconds;
  std::optional<double> batch;
  for (Origin origin{file.file, 1}; !text.empty(); ++origin.line) {
    const std::string_view line = data::take_line(text);
    if (line.find(megatron_time) == std::string_view::npos) continue;
    const std::optional<double> own = number_after(megatron_batch, line);
    if (std::exchange(batch, own) != own) seconds.clear();
    seconds.push_back(1e-3 * above_zero(number_after(megatron_time, line), origin));
  }
  return median_of(std::move(seconds), batch, file);
}

}  // namespace

std::optional<StepTimes> parse_step_times(std::string_view text, const Origin& origin) {
  if (text.find(megatron_time) != std::string_view::npos) return read_megatron_log(text, origin);
  for (const auto& [name, unit] : step_columns) {
    auto table = Table::find(text, origin, {name});
    if (!table) continue;
    const std::size_t column = *table->column(name);
    std::vector<double> seconds;
    while (table->next_row()) seconds.push_back(unit * above_zero(table->number(column), table->origin()));
    return median_of(std::move(seconds), std::nullopt, origin);
  }
  if (Table::find(text, origin, {"step_time"}))
    throw InputError(origin, "'step_time' has no unit", "name the column step_time_s or step_time_ms");
  return std::nullopt;
}

}  // namespace roofcast::formats

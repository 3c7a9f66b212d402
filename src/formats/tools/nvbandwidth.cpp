// nvbandwidth's text: for each test a matrix in GB/s, and a line with its sum.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "../data/words.hpp"
#include "readers.hpp"
#include "roofcast/formats/spelling.hpp"
#include "roofcast/units/text.hpp"

namespace roofcast::formats::tools {
namespace {

constexpr std::string_view copy_whole_output =
    "check that the run finished and that its output was copied whole";
// The output does not state it. Any default of the tool is large enough for latency to vanish.
constexpr Bytes buffer{512 * 0x1p20};

struct Cell {
  int row = 0;
  int column = 0;
  double rate = 0;
  Origin origin;
};

struct Test {
  std::string name;
  Origin origin;
  std::size_t columns = 0;
  std::vector<Cell> cells;
};

// Empty for a test of several copies at once, or of latency.
std::optional<Timing> timing_of(std::string_view test, const Cell& cell) {
  const auto is = [&](std::string_view name) {
    return test == fmt::format("{}_ce", name) || test == fmt::format("{}_sm", name);
  };
  if (test.starts_with("multinode_")) test.remove_prefix(test.find('_') + 1);
  Timing timing{.place = fmt::format("GPU {}", cell.column),
                .time = buffer / Bandwidth(cell.rate * 1e9),
                .origin = cell.origin};
  if (is("host_to_device_memcpy") || is("device_to_host_memcpy")) {
    const CopyTask copy{.size = buffer, .to_device = test.starts_with("host")};
    timing.operation = copy;
    timing.series = series_of(copy);
  } else if (is("device_to_device_memcpy_read") || is("device_to_device_memcpy_write")) {
    timing.operation = PeerCopy{buffer, cell.row, cell.column};
    timing.series = "peer copy";
    timing.place = fmt::format("GPU {} to {}", cell.row, cell.column);
  } else if (test == "device_local_copy") {
    timing.operation = MemoryStream{buffer * 2};
    timing.series = "memory copy";
  } else {
    return std::nullopt;
  }
  return timing;
}

void read_matrix_line(const Line& line, Test& test) {
  const auto row = to_index(line.words.front());
  if (!row) return;
  if (std::ranges::all_of(line.words, [](const std::string& word) { return to_index(word).has_value(); })) {
    test.columns = line.words.size();
    return;
  }
  if (line.words.size() != test.columns + 1)
    throw InputError(line.origin,
                     fmt::format("this row has {}, but the matrix has {}",
                                 counted(line.words.size() - 1.0, "cell"), counted(test.columns, "column")),
                     std::string(copy_whole_output));
  for (std::size_t column = 0; column < test.columns; ++column) {
    const std::string& word = line.words[column + 1];
    if (word == "N/A") continue;
    const auto rate = data::to_number(word);
    if (!rate || *rate < 0)
      throw InputError(line.origin, in_quotes(word) + " is not a rate", "give the output as it was printed");
    test.cells.push_back({*row, static_cast<int>(column), *rate, line.origin});
  }
}

// Returns whether the test is one that is used.
bool close_test(const Line& line, const Test& test, ToolOutput& output) {
  const bool is_whole = line.words.size() == 3 && line.words[2].find('.') != std::string::npos;
  const auto sum = is_whole ? data::to_number(line.words[2]) : std::nullopt;
  if (!sum || *sum < 0)
    throw InputError(line.origin, "this sum is cut short", std::string(copy_whole_output));
  const std::string& name = line.words[1];
  if (!test.name.empty() && !name.starts_with(test.name))
    throw InputError(line.origin, fmt::format("this sum is not that of {}, which it follows", test.name),
                     "lines are missing, or those of two runs are mixed");
  auto total = timing_of(name, {0, 1, *sum, line.origin});
  if (!total) return false;
  if (test.columns == 0 && *sum > 0) {
    total->place.clear();
    total->is_sum = true;
    output.timings.push_back(std::move(*total));
    add_once(output.notes, "Only sums are given, so a slow GPU or link would not show.");
    return true;
  }
  double added = 0;
  for (const Cell& cell : test.cells) added += cell.rate;
  if (std::abs(added - *sum) > 0.01 * static_cast<double>(test.cells.size() + 1))
    throw InputError(line.origin,
                     fmt::format("the matrix above adds up to {:.2f}, not to {:.2f}", added, *sum),
                     "rows are missing or were changed");
  // Early releases print 0.00 on the diagonal.
  for (const Cell& cell : test.cells)
    if (cell.rate > 0) output.timings.push_back(*timing_of(name, cell));
  return true;
}

// "Device 0: NAME (BUS)", or "Process 0 (HOST): device 0: NAME (BUS)".
void read_device(const Line& line, std::vector<Device>& devices) {
  Words words = line.after(line.words.front() == "Device" ? "Device" : "device");
  if (words.size() < 2 || !words.front().ends_with(':')) return;
  const auto index = to_index(std::string_view(words.front()).substr(0, words.front().size() - 1));
  if (words.back().starts_with('(')) words = words.first(words.size() - 1);
  const std::string name = fmt::format("{}", fmt::join(words.subspan(1), " "));
  if (index) add_device(static_cast<std::size_t>(*index), name, line.origin, devices);
}

}  // namespace

void read_nvbandwidth(std::span<const Line> lines, ToolOutput& output) {
  output.tools.emplace_back("nvbandwidth");
  Test test;
  int sums = 0;
  int unused = 0;
  const auto check_closed = [&] {
    if (!test.name.empty())
      throw InputError(test.origin, "this test has no SUM line", std::string(copy_whole_output));
  };
  for (const Line& line : lines) {
    const std::string& first = line.words.front();
    if (first == "Running" && line.words.size() == 2 && line.holds("_")) {
      check_closed();
      const std::string& name = line.words[1];
      test = {name.substr(0, name.find('.')), line.origin};
    } else if (first == "SUM") {
      ++sums;
      if (!close_test(line, test, output)) ++unused;
      test = {};
    } else if (first == "Device" || first == "Process") {
      read_device(line, output.devices);
    } else if (first == "[...]" || first == "..." || first.starts_with("Waiv")) {
      if (!test.name.empty()) output.notes.push_back(fmt::format("{} has no whole result.", test.name));
      test = {};
    } else if (!test.name.empty()) {
      read_matrix_line(line, test);
    }
  }
  check_closed();
  if (sums == 0)
    throw InputError(output.origin, "it holds no result of a test", std::string(copy_whole_output));
  if (unused > 0)
    output.notes.push_back(
        fmt::format("Passed over: {} of latency, or of several copies at once.", counted(unused, "result")));
}

}  // namespace roofcast::formats::tools

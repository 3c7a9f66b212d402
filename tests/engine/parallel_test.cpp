#include "roofcast/engine/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "support/catch.hpp"

namespace roofcast::engine {
namespace {

template <class Loop>
std::string fault_on(int threads, const Loop& loop) {
  try {
    with_threads(threads, loop);
  } catch (const std::runtime_error& fault) {
    return fault.what();
  }
  return "";
}

void throw_from(std::size_t first, std::size_t index) {
  if (index >= first) throw std::runtime_error(std::to_string(index));
}

}  // namespace

TEST_CASE("nested parallel loops run each item once") {
  const int threads = GENERATE(1, 4);
  std::vector<int> runs(3000);
  with_threads(threads, [&] {
    for_each_index(0, [&](std::size_t index) { ++runs[index]; });
    for_each_index(30, [&](std::size_t outer) {
      for_each_index(100, [&](std::size_t inner) { ++runs[outer * 100 + inner]; });
    });
  });
  CHECK(std::ranges::count(runs, 1) == 3000);
}

TEST_CASE("a parallel loop throws its first item's fault, and cuts no inner loop short") {
  const int threads = GENERATE(1, 4);
  std::atomic<int> cut_short = 0;
  std::atomic<int> started = 0;
  const auto item = [&](std::size_t index) {
    ++started;
    throw_from(20, index);
    std::atomic<int> done = 0;
    for_each_index(2000, [&](std::size_t /*inner*/) { ++done; });
    if (done != 2000) ++cut_short;
  };
  CHECK(fault_on(threads, [&] { for_each_index(1000, item); }) == "20");
  CHECK(cut_short == 0);
  CHECK(started <= 20 + threads);
}

TEST_CASE("an ordered loop delivers in order, up to the first fault") {
  const int threads = GENERATE(1, 4);
  const bool fails_to_deliver = GENERATE(false, true);
  std::vector<std::size_t> delivered;
  const auto item = [&](std::size_t index) -> std::function<void()> {
    if (!fails_to_deliver) throw_from(2500, index);
    return [&, index] {
      throw_from(2500, index);
      delivered.push_back(index);
    };
  };
  CHECK(fault_on(threads, [&] { for_each_index_in_order(5000, item); }) == "2500");
  std::vector<std::size_t> expected(2500);
  std::iota(expected.begin(), expected.end(), 0);
  CHECK(delivered == expected);
}

}  // namespace roofcast::engine

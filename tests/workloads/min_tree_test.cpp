#include <cstdint>

#include "../../src/workloads/common/min_tree.hpp"
#include "roofcast/engine/random.hpp"
#include "support/catch.hpp"

namespace roofcast::workloads {
namespace {

TEST_CASE("the tree of least values finds what a scan does, as it grows and changes") {
  engine::Random random(1);
  MinTree<std::int64_t> tree;
  std::vector<std::int64_t> values;
  while (values.size() < 70) {
    values.push_back(random.between(0, 9));
    tree.push_back(values.back());
    for (int change = 0; change < 10; ++change) {
      const auto index = static_cast<std::size_t>(random.between(0, std::ssize(values) - 1));
      tree.set(index, values[index] = random.between(0, 9));
      REQUIRE(tree.least() == std::ranges::min(values));

      const auto from = static_cast<std::size_t>(random.between(0, std::ssize(values)));
      const std::int64_t most = random.between(0, 3);
      std::size_t scanned = from;
      while (scanned < values.size() && values[scanned] > most) ++scanned;
      REQUIRE(tree.find(from, most).value_or(values.size()) == scanned);
      REQUIRE(tree.find_first(most) == tree.find(0, most));
    }
  }
}

}  // namespace
}  // namespace roofcast::workloads

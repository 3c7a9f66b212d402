// An event graph being run.
#pragma once

#include <cstdint>
#include <vector>

#include "ledger.hpp"
#include "successors.hpp"

namespace roofcast::engine {

struct Launch {
  explicit Launch(const EventGraph& launched)
      : graph(&launched),
        successors(launched),
        waiting(count_predecessors(launched)),
        records(launched.nodes().size()),
        unfinished(launched.nodes().size()) {}

  const EventGraph* graph;
  Successors successors;
  std::vector<std::uint32_t> waiting;  // by node: for how many others
  std::vector<Record> records;
  std::size_t unfinished;
};

}  // namespace roofcast::engine

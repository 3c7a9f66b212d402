// Tasks that wait for one another, in words.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "roofcast/engine/event_graph.hpp"

namespace roofcast::workloads {

struct Cycle {
  engine::NodeId first = 0;
  std::string words;  // "a waits for b waits for a"; a long one is cut short
};

// Empty where the graph has none.
std::optional<Cycle> describe_cycle(const engine::EventGraph& graph,
                                    const std::function<std::string(engine::NodeId)>& name_node);

}  // namespace roofcast::workloads

#include "cycle.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace roofcast::workloads {

std::optional<Cycle> describe_cycle(const engine::EventGraph& graph,
                                    const std::function<std::string(engine::NodeId)>& name_node) {
  constexpr std::size_t most_names = 8;
  const std::vector<engine::NodeId> nodes = graph.find_cycle();
  if (nodes.empty()) return std::nullopt;
  std::string words;
  for (const engine::NodeId node : std::span(nodes).first(std::min(nodes.size(), most_names)))
    words += name_node(node) + " waits for ";
  if (nodes.size() > most_names)
    words += fmt::format("{} more, and the last for ", nodes.size() - most_names);
  return Cycle{nodes.front(), words + name_node(nodes.front())};
}

}  // namespace roofcast::workloads

#include "groups.hpp"

#include <fmt/core.h>

#include <set>

namespace roofcast::workloads::replay {
namespace {

// 0 unless groups like it tile the world.
int stride_of(const std::vector<int>& members, int world) {
  const auto size = static_cast<long>(members.size());
  const long stride = size > 1 ? members[1] - members[0] : 1;
  for (long i = 0; i < size; ++i)
    if (members[i] != members[0] + i * stride) return 0;
  return stride > 0 && world % (stride * size) == 0 && members[0] % (stride * size) < stride
             ? static_cast<int>(stride)
             : 0;
}

}  // namespace

GroupPlacer::GroupPlacer(const Recording& recording, Extent extent, const Origin& origin)
    : recording_(&recording), extent_(extent), shapes_(recording.groups.size()) {
  for (const Exchange& exchange : recording.exchanges) {
    Traffic& traffic = shapes_[exchange.group].traffic;
    if (!exchange.op)
      traffic.sends = true;
    else
      (exchange.op == CollectiveOp::all_to_all ? traffic.all_pairs : traffic.rings) = true;
  }
  for (std::uint32_t group = 0; group < shapes_.size(); ++group) find_shape(group, origin);
  for (const RankRecording& rank : recording.ranks) {
    std::set<std::uint32_t> groups;
    for (const std::uint32_t exchange : rank.exchanges) groups.insert(recording.exchanges[exchange].group);
    used_.emplace_back(groups.begin(), groups.end());
  }
}

void GroupPlacer::find_shape(std::uint32_t group, const Origin& origin) {
  const std::vector<int>& members = recording_->groups[group];
  Shape& shape = shapes_[group];
  shape.size = members.empty() ? extent_.world : static_cast<int>(members.size());
  if (!shape.traffic.sends) shape.stride = members.empty() ? 1 : stride_of(members, extent_.world);
  int period = shape.stride > 0 ? shape.stride * shape.size : extent_.world;
  if (shape.stride > 0 && period == extent_.world) {
    period = shape.stride;
    shape.size = extent_.ranks / shape.stride;
  }
  if (extent_.ranks % period != 0)
    throw InputError(origin,
                     fmt::format("the trace's {} need a multiple of {} ranks, and the job has {}",
                                 shape.traffic.sends ? "sends" : "process groups", period, extent_.ranks),
                     "change cluster.nodes, or use some of the accelerators with workload.ranks");
  const int traffic =
      (shape.traffic.rings ? 1 : 0) + (shape.traffic.all_pairs ? 2 : 0) + (shape.traffic.sends ? 4 : 0);
  shape.kind =
      kind_of_group({traffic, shape.stride, shape.size, shape.stride > 0 ? 0 : static_cast<int>(group)});
}

std::size_t GroupPlacer::place(std::uint32_t group, std::size_t trace, hardware::Rank rank) {
  const Shape& shape = shapes_[group];
  const int offset = shape.stride > 0
                         ? rank - rank / shape.stride % shape.size * shape.stride
                         : (rank - recording_->ranks[trace].rank + extent_.ranks) % extent_.ranks;
  const auto [entry, is_new] = positions_.try_emplace({shape.kind, offset}, placed_.size());
  if (!is_new) return entry->second;
  PlacedGroup& placed = placed_.emplace_back(PlacedGroup{shape.kind, shape.traffic});
  for (int i = 0; i < shape.size; ++i)
    placed.members.push_back(shape.stride > 0 ? offset + i * shape.stride
                                              : (recording_->groups[group][i] + offset) % extent_.ranks);
  return entry->second;
}

}  // namespace roofcast::workloads::replay

// Chooses a replica for each request, among those that could ever hold it.
#pragma once

#include <vector>

#include "../common/min_tree.hpp"
#include "attention_groups.hpp"

namespace roofcast::workloads::serving {

// One that has had notice gets requests only while no other can take them.
enum class Health : std::uint8_t { up, draining, down };

class Router {
 public:
  Router(Routing routing, const RequestList& requests) : routing_(routing), requests_(&requests) {}

  // Like replicas, added in a row, have the same `kind`.
  void add(std::uint32_t replica, AttentionGroups& scheduler, const ReplicaKind* kind);
  void set_health(std::uint32_t replica, Health health);
  // Call it whenever the load of its scheduler may have changed.
  void note_load(std::uint32_t replica);

  // Pending if some replica can hold it; otherwise why none can. Call it before choosing.
  RequestStatus screen(RequestId request);
  // Both are empty while every replica that could hold it is down.
  std::optional<std::uint32_t> choose(RequestId request);
  std::optional<std::uint32_t> shortest_queue();

 private:
  struct Target {
    std::uint32_t replica = 0;
    AttentionGroups* scheduler = nullptr;
    std::size_t group = 0;
    Health health = Health::up;
  };
  struct Group {
    const ReplicaKind* kind = nullptr;
    const AttentionGroups* example = nullptr;
    std::size_t first = 0;  // of its targets
    MinTree<Count> standings;
    bool accepts = true;  // the request that was screened last
  };

  // Health counts before load, and load not at all in round robin.
  Count standing_of(const Target& target) const;
  // Among those that accept the request. Sets `eligible_` to that health.
  Count best_standing();
  // The first from `next_` on that has it.
  std::size_t next_with(Count standing) const;
  // The first from `next_` on with the lowest score.
  template <class Score>
  std::size_t best(const Score& score) const;
  std::size_t best_prefix(RequestId request, std::size_t least_loaded) const;

  Routing routing_;
  const RequestList* requests_;
  std::vector<Target> targets_;
  std::vector<std::size_t> target_of_;  // by replica
  std::vector<Group> groups_;
  std::size_t next_ = 0;
  Health eligible_ = Health::up;
};

}  // namespace roofcast::workloads::serving

// The cause of time that is lost on a full resource: its own, or that of a user with a Work::blame.
#pragma once

#include <vector>

#include "roofcast/engine/work.hpp"

namespace roofcast::engine {

class Blames {
 public:
  void add_resource(Cause cause) { blames_.push_back({.resource_cause = cause}); }
  std::size_t resource_count() const { return blames_.size(); }

  void enter(const Work& work) {
    if (!work.blame) return;
    for (const Demand& demand : work.demands) {
      ++blames_[demand.resource].users;
      blames_[demand.resource].user_cause = *work.blame;
    }
  }

  void leave(const Work& work) {
    if (!work.blame) return;
    for (const Demand& demand : work.demands) --blames_[demand.resource].users;
  }

  Cause cause_of(ResourceId id) const {
    return blames_[id].users > 0 ? blames_[id].user_cause : blames_[id].resource_cause;
  }

 private:
  struct Blame {
    Cause resource_cause = Cause::compute;
    Cause user_cause = Cause::compute;
    int users = 0;  // running tasks that take the blame
  };

  std::vector<Blame> blames_;  // by resource
};

}  // namespace roofcast::engine

// Ends a run whose changes of speed far outnumber its tasks, as it could go on for years.
#pragma once

#include <cstdint>

#include "roofcast/engine/too_many_changes.hpp"
#include "roofcast/spec/limits.hpp"

namespace roofcast::engine {

class ChangeBudget {
 public:
  void on_task_end() { left_ += most::changes_of_speed_a_task; }

  void spend(std::size_t changes) {
    left_ -= static_cast<std::int64_t>(changes);
    if (left_ < 0) [[unlikely]]
      throw TooManyChanges();
  }

 private:
  std::int64_t left_ = most::changes_of_speed;
};

}  // namespace roofcast::engine

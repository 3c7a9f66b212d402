#pragma once

#include "roofcast/spec/error.hpp"

namespace roofcast::engine {

// A run has passed most::changes_of_speed. The engine knows no files, so this names none.
class TooManyChanges : public InputError {
 public:
  TooManyChanges();
};

}  // namespace roofcast::engine

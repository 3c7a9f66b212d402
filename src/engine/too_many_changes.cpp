#include "roofcast/engine/too_many_changes.hpp"

#include "roofcast/spec/limits.hpp"
#include "roofcast/units/text.hpp"

namespace roofcast::engine {

TooManyChanges::TooManyChanges()
    : InputError(
          {},
          "tasks change speed more than " + number_text(most::changes_of_speed) +
              " times, as they span very many bursts of a neighbor or thousands share one resource",
          "check the bandwidths and sizes, give such a neighbor its mean load in place of busy and idle, "
          "or join the tasks that run at once") {}

}  // namespace roofcast::engine

// What may follow the start of a `KEY=VALUE`, for a shell to offer.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "roofcast/authoring/key_table.hpp"

namespace roofcast::authoring {

struct Continuations {
  std::vector<Offer> offers;  // each starts with what was typed, and ends in `.` or `=` if more must follow
  bool takes_file = false;
};

// `scenario` says which kind of workload is meant, and how long its lists are; it may be null. Commas part
// several keys or values, as after --vary.
Continuations continue_setting(std::string_view typed, const KeyTable& table, const formats::Catalog& catalog,
                               const formats::Value& scenario = {});

}  // namespace roofcast::authoring

// What `roofcast pack` prints.
#pragma once

#include <string>

#include "roofcast/analysis/pack.hpp"
#include "roofcast/report/page.hpp"

namespace roofcast::report {

std::string packing_text(const analysis::Packings& packings, const Style& style = {});
std::string packing_json(const analysis::Packings& packings);

}  // namespace roofcast::report

// What is in a user's file, for people and for programs.
#pragma once

#include <string>
#include <vector>

#include "roofcast/report/page.hpp"
#include "roofcast/spec/model.hpp"
#include "roofcast/spec/requests.hpp"
#include "roofcast/spec/result_fields.hpp"
#include "roofcast/spec/spot_trace.hpp"

namespace roofcast::report {

struct Inspection {
  std::string headline;
  std::vector<Row> rows;
  ResultFields fields;
  std::vector<std::string> assumptions;
};

Inspection inspect(const Model& model);
Inspection inspect(const RequestTrace& trace);
Inspection inspect(const SpotTrace& trace);

std::string summary(const Inspection& inspection, const Style& style = {});

}  // namespace roofcast::report

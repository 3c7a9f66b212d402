// What the public classes hide, and the way in to it.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "roofcast/api/errors.hpp"
#include "roofcast/api/questions.hpp"
#include "roofcast/error.hpp"
#include "roofcast/results.hpp"

namespace roofcast::inline v1 {

struct Scenario::Data {
  api::Source source;
};

struct Report::Whole {
  api::Answer answer;
  std::optional<Scenario> scenario;  // a comparison has none
};

struct Access {
  static const api::Source& source(const Scenario& scenario) { return scenario.data_->source; }
  static const api::Answer& answer(const Report& report) { return report.whole_->answer; }
  static const Scenario& scenario(const Report& report) { return *report.whole_->scenario; }

  static Scenario make_scenario(api::Source source);
  static Fields make_fields(const std::string& json);
  static Report make_report(api::Answer answer, std::optional<Scenario> scenario);
  static Variant make_variant(Fields fields, const Report& of);
};

// What `work` returns. The parts' InputError leaves it as the public one.
template <class Work>
auto with_public_errors(const Work& work) {
  try {
    return work();
  } catch (const std::exception& error) {
    if (api::is_input_error(error)) throw InputError(error.what());
    throw;
  }
}

}  // namespace roofcast::inline v1

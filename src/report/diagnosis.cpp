#include "roofcast/report/diagnosis.hpp"

#include <fmt/format.h>

#include "answer.hpp"
#include "cause_words.hpp"
#include "roofcast/units/text.hpp"
#include "slo_words.hpp"

namespace roofcast::report {

std::vector<std::string> diagnosis(const Scenario& scenario, const Prediction& prediction) {
  std::vector<std::string> sentences;
  if (!prediction.time_shares) return sentences;
  const auto* served = std::get_if<ServingMetrics>(&prediction.metrics);
  if (served != nullptr && served->slo_met == false) {
    for (const SloBound& bound : bounds_of(*std::get<ServingWorkload>(scenario.workload).slo))
      if (const auto p99 = bound.p99(prediction); p99 > bound.limit)
        sentences.push_back(fmt::format("At P99, {} takes {}, against a bound of {}.", bound.words,
                                        to_string(*p99), to_string(bound.limit)));
  }
  // The figures of a fleet that loses nodes are those of its median trial, which may have been spared.
  if (const auto& losses = prediction.interruptions;
      served != nullptr && losses && losses->slo_miss_chance > 0 && served->slo_met == true)
    sentences.push_back(
        fmt::format("It meets the SLO in the median trial, but lost nodes break it in {} of them.",
                    to_string(Share(*losses->slo_miss_chance))));
  if (served != nullptr && served->saturation == Saturation::past)
    sentences.emplace_back("It is past saturation: the queue keeps growing.");
  sentences.push_back(limit_sentence(prediction, answer_of(prediction)));
  constexpr double worth_telling = 0.02;
  const CauseTimes& shares = *prediction.time_shares;
  for (const Cause cause : {Cause::neighbors, Cause::restart, Cause::lost_work})
    if (shares[cause] >= worth_telling && cause != shares.largest())
      sentences.push_back(
          fmt::format("They spend {} of their time {}.", percent(shares[cause]), words_for(cause).activity));
  return sentences;
}

}  // namespace roofcast::report

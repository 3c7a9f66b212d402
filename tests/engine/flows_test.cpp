// Networks of like links, where changes travel far and shares tie: the engine against the plain solver.
#include <map>
#include <numeric>

#include "../../benchmarks/flows/on_engine.hpp"
#include "../../src/engine/fair_share.hpp"
#include "plain_solver.hpp"
#include "support/catch.hpp"

namespace roofcast::flows {
namespace {

using engine::PlainClaim;

PlainClaim claim_of(const Workload& workload, const Flow& flow, double top_rate) {
  PlainClaim claim{.top_rate = top_rate};
  for (const std::uint32_t link : workload.route(flow.source, flow.destination))
    claim.demands.push_back({link, flow.bytes});
  return claim;
}

Answer run_plainly(const Workload& workload) {
  const std::vector<double> capacities(workload.links(), link_bandwidth);
  const std::vector<Flow> flows = workload.draw();
  std::vector<PlainClaim> running;
  std::vector<double> left;
  Answer answer;
  for (std::size_t started = 0, ended = 0; ended < flows.size(); ++ended) {
    for (; started < flows.size() && running.size() < workload.at_once; ++started) {
      running.push_back(claim_of(workload, flows[started], 1e30));
      left.push_back(1);
    }
    const std::vector<double> rates = engine::solve_plainly(capacities, running);
    std::size_t first = 0;
    for (std::size_t i = 0; i < left.size(); ++i)
      if (left[i] / rates[i] < left[first] / rates[first]) first = i;
    const double step = left[first] / rates[first];
    for (std::size_t i = 0; i < left.size(); ++i) left[i] -= rates[i] * step;
    answer.last_end += step;
    answer.mean_duration += step * static_cast<double>(running.size()) / static_cast<double>(flows.size());
    running.erase(running.begin() + static_cast<std::ptrdiff_t>(first));
    left.erase(left.begin() + static_cast<std::ptrdiff_t>(first));
  }
  return answer;
}

TEST_CASE("the benchmark draws the flows that it is defined by") {
  const std::vector<Flow> flows = Workload().draw();
  CHECK(flows.front().source == 193);
  CHECK(flows.front().destination == 279);
  CHECK(flows.front().bytes == 818'480'356);
  CHECK(std::accumulate(flows.begin(), flows.end(), 0.0,
                        [](double sum, const Flow& flow) { return sum + flow.bytes; }) == 14'561'992'304'454);
}

TEST_CASE("flows in a small network end when the plain solver says") {
  const Workload workload{.radix = GENERATE(2U, 4U), .count = 300, .at_once = GENERATE(8U, 24U)};
  const Answer fast = EngineRun(workload).run();
  const Answer plain = run_plainly(workload);
  CHECK_THAT(fast.last_end, WithinRel(plain.last_end, 1e-9));
  CHECK_THAT(fast.mean_duration, WithinRel(plain.mean_duration, 1e-9));
}

TEST_CASE("where links and ceilings tie, rates are fair, limits are full and every change is told") {
  const Workload workload{.radix = 4, .count = 200};
  const std::vector<double> capacities(workload.links(), link_bandwidth);
  engine::Random random(GENERATE(range(1, 9)));
  engine::FairShare shares;
  for (const double capacity : capacities) shares.add_resource(capacity);
  std::map<engine::ClaimId, PlainClaim> live;
  std::map<engine::ClaimId, double> told;
  for (const Flow& flow : workload.draw()) {
    const auto id = static_cast<engine::ClaimId>(random.between(0, 47));
    if (live.erase(id) > 0) {
      shares.remove(id);
    } else {
      const double top_speed = link_bandwidth / static_cast<double>(random.between(1, 4));
      live[id] = claim_of(workload, flow, top_speed / flow.bytes);
      shares.add(id, live[id].demands, live[id].top_rate);
    }
    if (random.uniform() < 0.4) continue;
    for (const engine::ClaimId changed : shares.settle()) told[changed] = shares.rate(changed);

    std::vector<PlainClaim> claims;
    claims.reserve(live.size());
    for (const auto& [unused, claim] : live) claims.push_back(claim);
    const std::vector<double> rates = engine::solve_plainly(capacities, claims);
    std::size_t index = 0;
    for (const auto& [claim, wanted] : live) {
      REQUIRE_THAT(told.at(claim), WithinRel(rates[index++], 1e-9));
      if (shares.limit(claim) == engine::no_resource)
        REQUIRE_THAT(told.at(claim), WithinRel(wanted.top_rate, 1e-9));
      else
        REQUIRE_THAT(shares.load(shares.limit(claim)), WithinRel(link_bandwidth, 1e-9));
    }
  }
}

}  // namespace
}  // namespace roofcast::flows

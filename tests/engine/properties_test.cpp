// Seeded random loads: the fast engine against the plain solver, and against conservation laws.
#include <map>

#include "../../src/engine/fair_share.hpp"
#include "plain_solver.hpp"
#include "roofcast/engine/random.hpp"
#include "roofcast/engine/simulator.hpp"
#include "support/catch.hpp"

namespace roofcast::engine {
namespace {

std::vector<double> random_capacities(Random& random) {
  std::vector<double> capacities(random.between(1, 8));
  for (double& capacity : capacities) capacity = 0.5 + 4 * random.uniform();
  return capacities;
}

PlainClaim random_claim(Random& random, std::size_t resources) {
  PlainClaim claim{.top_rate = 0.1 + 3 * random.uniform()};
  for (ResourceId resource = 0; resource < resources; ++resource)
    if (random.uniform() < 0.35)
      claim.demands.push_back(
          {resource, 0.1 + 2 * random.uniform(), static_cast<double>(random.between(1, 3))});
  return claim;
}

struct RandomRun {
  std::vector<double> capacities;
  std::vector<Owner> owners{{.weight = 1}, {.weight = 3, .waiting_for_peer = Cause::pipeline_bubble}, {}};
  EventGraph graph;
};

RandomRun random_run(std::uint64_t seed) {
  Random random(seed);
  RandomRun run{.capacities = random_capacities(random)};
  for (NodeId node = 0; node < 40; ++node) {
    const PlainClaim claim = random_claim(random, run.capacities.size());
    Work work{.latency = random.uniform() < 0.3 ? random.uniform() : 0,
              .demands = claim.demands,
              .role = static_cast<Role>(random.between(0, 2))};
    work.alone[static_cast<Cause>(random.between(0, 5))] = 1 / claim.top_rate;
    run.graph.add_node(run.graph.add_work(work, {static_cast<OwnerId>(random.between(0, 2))}, ""), node);
    for (NodeId before = 0; before < node; ++before)
      if (random.uniform() < 0.06) run.graph.add_edge(before, node);
  }
  return run;
}

struct Outcome : Driver {
  explicit Outcome(const RandomRun& run) : simulator({}, run.owners), used(run.capacities.size(), 0) {
    for (const double capacity : run.capacities) simulator.add_resource({capacity, Cause::network});
    simulator.launch(run.graph);
  }
  void on_finish(Tag tag) override { ends[tag] = simulator.now(); }

  Simulator simulator;
  std::map<Tag, Seconds> ends;
  std::vector<double> used;
};

// Steps from event to event, solving everything again each time.
std::map<Tag, Seconds> simulate_plainly(const RandomRun& run) {
  const std::size_t count = run.graph.nodes().size();
  std::vector<double> latency(count);
  std::vector<double> left(count, 1);
  for (NodeId node = 0; node < count; ++node) latency[node] = run.graph.work(node).latency;
  std::map<Tag, Seconds> ends;
  for (Seconds now = 0; ends.size() < count;) {
    std::vector<NodeId> waiting;
    std::vector<NodeId> working;
    std::vector<PlainClaim> claims;
    for (NodeId node = 0; node < count; ++node) {
      const auto blocks = [&](const auto& edge) { return edge.after == node && !ends.contains(edge.before); };
      if (ends.contains(node) || std::ranges::any_of(run.graph.edges(), blocks)) continue;
      (latency[node] > 0 ? waiting : working).push_back(node);
      if (latency[node] == 0)
        claims.push_back({run.graph.work(node).demands, 1 / run.graph.work(node).alone.total()});
    }
    const std::vector<double> rates = solve_plainly(run.capacities, claims);
    Seconds step = 1e30;
    for (const NodeId node : waiting) step = std::min(step, latency[node]);
    for (std::size_t i = 0; i < working.size(); ++i) step = std::min(step, left[working[i]] / rates[i]);
    now += step;
    for (const NodeId node : waiting) latency[node] -= step;
    for (std::size_t i = 0; i < working.size(); ++i) {
      left[working[i]] -= rates[i] * step;
      if (left[working[i]] < 1e-12) ends[working[i]] = now;
    }
  }
  return ends;
}

TEST_CASE("the incremental solver agrees with the plain one as claims and capacities change") {
  Random random(GENERATE(range(1, 41)));
  std::vector<double> capacities = random_capacities(random);
  FairShare shares;
  for (const double capacity : capacities) shares.add_resource(capacity);
  std::map<ClaimId, PlainClaim> live;
  for (int change = 0; change < 150; ++change) {
    const auto id = static_cast<ClaimId>(random.between(0, 15));
    if (random.uniform() < 0.1) {
      const auto resource = static_cast<ResourceId>(id % capacities.size());
      capacities[resource] = 0.5 + 4 * random.uniform();
      shares.set_capacity(resource, capacities[resource]);
    } else if (live.erase(id) > 0) {
      shares.remove(id);
    } else {
      live[id] = random_claim(random, capacities.size());
      shares.add(id, live[id].demands, live[id].top_rate);
    }
    if (random.uniform() < 0.4) continue;
    shares.settle();

    std::vector<PlainClaim> claims;
    claims.reserve(live.size());
    for (const auto& [unused, claim] : live) claims.push_back(claim);
    const std::vector<double> rates = solve_plainly(capacities, claims);
    std::size_t index = 0;
    for (const auto& [claim, unused] : live)
      REQUIRE_THAT(shares.rate(claim), WithinRel(rates[index++], 1e-9));
    for (ResourceId resource = 0; resource < capacities.size(); ++resource)
      REQUIRE(shares.load(resource) / shares.capacity(resource) <= 1 + 1e-9);
  }
}

TEST_CASE("every task ends when a plain simulation says") {
  const RandomRun run = random_run(GENERATE(range(1, 21)));
  Outcome outcome(run);
  outcome.simulator.run(outcome);
  for (const auto& [tag, end] : simulate_plainly(run))
    REQUIRE_THAT(outcome.ends.at(tag), WithinRel(end, 1e-8));
}

TEST_CASE("resources deliver exactly the work that was asked of them") {
  const RandomRun run = random_run(GENERATE(range(1, 21)));
  Outcome first(run);
  first.simulator.run(first);

  // Rates change only where a task or a latency ends, so sampling between those instants integrates exactly.
  std::vector<Seconds> changes{0};
  for (NodeId node = 0; node < run.graph.nodes().size(); ++node) {
    Seconds start = 0;
    for (const auto& edge : run.graph.edges())
      if (edge.after == node) start = std::max(start, first.ends[edge.before]);
    changes.push_back(start + run.graph.work(node).latency);
    changes.push_back(first.ends[node]);
  }
  std::ranges::sort(changes);

  struct Meter : Outcome {
    using Outcome::Outcome;
    void on_timer(Tag tag) override {
      for (ResourceId resource = 0; resource < used.size(); ++resource)
        used[resource] += simulator.utilization(resource) * (times[tag] - times[tag - 1]);
    }
    std::vector<Seconds> times;
  } meter(run);
  meter.times = changes;
  for (std::size_t i = 1; i < changes.size(); ++i)
    meter.simulator.set_timer((changes[i - 1] + changes[i]) / 2, i);
  meter.simulator.run(meter);

  std::vector<double> asked(run.capacities.size(), 0);
  for (NodeId node = 0; node < run.graph.nodes().size(); ++node)
    for (const Demand& demand : run.graph.work(node).demands)
      asked[demand.resource] += demand.amount * demand.flows;
  for (std::size_t resource = 0; resource < asked.size(); ++resource)
    CHECK_THAT(meter.used[resource] * run.capacities[resource], WithinRel(asked[resource], 1e-8));
}

TEST_CASE("every instant of every owner has one cause, and a seed repeats exactly") {
  const int seed = GENERATE(range(1, 41));
  const RandomRun run = random_run(seed);
  Outcome outcome(run);
  outcome.simulator.run(outcome);
  const CauseTimes times = outcome.simulator.attribution();
  CHECK_THAT(times.total(), WithinRel(5 * outcome.simulator.now(), 1e-9));
  CHECK(std::ranges::min(times.of) >= 0);

  const RandomRun same = random_run(seed);
  Outcome again(same);
  again.simulator.run(again);
  CHECK(again.ends == outcome.ends);
  CHECK(again.simulator.attribution().of == times.of);
}

}  // namespace
}  // namespace roofcast::engine

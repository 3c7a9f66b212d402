#include "typical_neighbors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace roofcast::analysis {
namespace {

constexpr double always_busy = 0.999;
constexpr double shortest_spell = 2e-3;  // s

// A tenant holds its whole turn. Under MPS it takes only what its kernels keep busy.
double load_of(VirtualMode mode, const Prediction& alone) {
  if (mode != VirtualMode::mps || !alone.time_shares) return 1;
  const CauseTimes& shares = *alone.time_shares;
  return std::min(1.0,
                  (shares[Cause::compute] + shares[Cause::memory_bandwidth]) / (1 - shares[Cause::idle]));
}

// Requests that are batched do not wait for one another, so as in the M/G/infinity queue a service is idle
// for exp(-a) of the time, where a is the mean number in flight.
double in_flight(double busy_share) { return -std::log1p(-std::min(busy_share, always_busy)); }

}  // namespace

Spells spells_of(const Prediction& served) {
  const auto& metrics = std::get<ServingMetrics>(served.metrics);
  if (!metrics.duration) return {};
  Duration busy;
  Duration until(-1);
  double spells = 0;
  for (const RequestOutcome& request : metrics.requests) {
    if (request.status != RequestStatus::completed) continue;
    if (request.arrival > until) ++spells;
    busy += std::max(Duration(), request.last_token - std::max(until, request.arrival));
    until = std::max(until, request.last_token);
  }
  return {busy / *metrics.duration, (*metrics.duration - busy) / spells};
}

TypicalNeighbors::TypicalNeighbors(const SharedCard& card) {
  for (const Tenant& tenant : card.tenants) {
    const Prediction& alone = tenant.beside(Company::idle).result;
    habits_.push_back({spells_of(alone), spells_of(tenant.beside(Company::saturating).result).busy_share,
                       load_of(card.mode, alone)});
  }
}

// A service feels the others only while it is busy itself, and they are then slowed by it and stay busy for
// longer. Their requests in flight grow in a line with the number of busy neighbours, from none to all.
std::vector<double> TypicalNeighbors::busy_shares_beside(std::size_t seat) const {
  constexpr int rounds = 50;
  std::vector<double> shares(habits_.size());
  shares[seat] = 1;
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t other = 0; other < shares.size(); ++other) {
      if (other == seat) continue;
      const double crowding = (std::accumulate(shares.begin(), shares.end(), 0.0) - shares[other]) /
                              static_cast<double>(shares.size() - 1);
      const Habit& habit = habits_[other];
      shares[other] = -std::expm1(
          -std::lerp(in_flight(habit.alone.busy_share), in_flight(habit.crowded_share), crowding));
    }
  }
  return shares;
}

std::vector<std::string> TypicalNeighbors::of(std::size_t seat) const {
  const std::vector<double> shares = busy_shares_beside(seat);
  std::vector<std::string> items;
  for (std::size_t other = 0; other < shares.size(); ++other) {
    if (other == seat || shares[other] == 0) continue;
    // Like services would keep in step for ever, so each seat's spells are stretched by a factor of its own.
    const double phase = std::fmod(static_cast<double>(other + 1) * std::numbers::phi, 1.0);
    const double idle = habits_[other].alone.idle.value * (0.75 + phase / 2);
    const double busy = std::max(shortest_spell, idle * shares[other] / (1 - shares[other]));
    const std::string spells =
        fmt::format(", busy: {:.4f} s, idle: {:.4f} s, start: {:.4f} s", busy, idle, (busy + idle) * phase);
    items.push_back(fmt::format("{{resource: accelerator, load: {:.3f}{}}}", habits_[other].load,
                                idle < shortest_spell ? "" : spells));
  }
  return items;
}

}  // namespace roofcast::analysis

#include "fair_share.hpp"

#include <algorithm>
#include <cassert>
#include <functional>
#include <limits>
#include <tuple>
#include <utility>

namespace roofcast::engine {
namespace {

constexpr double unknown = std::numeric_limits<double>::infinity();

// Shares that differ by less differ by rounding, which must not spread as a change.
bool above(double share, double other) { return share > other * (1 + 1e-13); }

}  // namespace

// With no slope, what is left of its users takes next to none of it.
double FairShare::Vessel::full_at() const { return slope > 0 ? spare / slope : unknown; }

// On a tie, a claim's own ceiling is its limit.
bool FairShare::Stop::operator>(const Stop& other) const {
  if (share != other.share) return share > other.share;
  return std::tie(other.is_claim, id) > std::tie(is_claim, other.id);
}

ResourceId FairShare::add_resource(double capacity) {
  assert(capacity > 0);
  vessels_.push_back({.capacity = capacity});
  return static_cast<ResourceId>(vessels_.size() - 1);
}

void FairShare::set_capacity(ResourceId id, double capacity) {
  assert(capacity > 0);
  Vessel& vessel = vessels_[id];
  for (const User& user : vessel.users) withdraw(claims_[user.claim]);
  vessel.capacity = capacity;
  for (const User& user : vessel.users) {
    offer(claims_[user.claim]);
    if (claims_[user.claim].share != unknown) make_seed(user.claim);
  }
}

void FairShare::add(ClaimId id, std::span<const Demand> demands, double top_rate) {
  if (id >= claims_.size()) claims_.resize(id + 1);
  Claim& claim = claims_[id];
  assert(!claim.active);
  claim.uses.clear();
  for (const Demand& demand : demands) {
    if (demand.amount <= 0) continue;
    std::vector<User>& users = vessels_[demand.resource].users;
    claim.uses.push_back({demand.resource, static_cast<std::uint32_t>(users.size()), demand.amount,
                          demand.amount * demand.flows});
    users.push_back({id, static_cast<std::uint32_t>(claim.uses.size() - 1)});
  }
  claim.top_rate = top_rate;
  claim.rate = -1;
  claim.active = true;
  offer(claim);
  make_seed(id);
}

void FairShare::remove(ClaimId id) {
  Claim& claim = claims_[id];
  assert(claim.active);
  withdraw(claim);
  claim.active = false;
  for (const Use& use : claim.uses) {
    Vessel& vessel = vessels_[use.resource];
    const User moved = vessel.users.back();
    vessel.users[use.place] = moved;
    claims_[moved.claim].uses[moved.use].place = use.place;
    vessel.users.pop_back();
    if (vessel.users.empty()) vessel.offered = 0;  // sheds rounding errors
  }
}

void FairShare::offer(Claim& claim) {
  claim.ceiling = claim.top_rate;
  claim.ceiling_limit = no_resource;
  double dominant = 0;
  for (const Use& use : claim.uses) {
    const double capacity = vessels_[use.resource].capacity;
    dominant = std::max(dominant, use.amount / capacity);
    if (use.load * claim.ceiling <= capacity) continue;
    claim.ceiling = capacity / use.load;
    claim.ceiling_limit = use.resource;
  }
  claim.pace = dominant > 0 ? 1 / dominant : 0;
  for (const Use& use : claim.uses) vessels_[use.resource].offered += use.load * claim.ceiling;
}

void FairShare::withdraw(const Claim& claim) {
  for (const Use& use : claim.uses) {
    Vessel& vessel = vessels_[use.resource];
    if (vessel.contended() && !std::exchange(vessel.relieved, true)) relieved_.push_back(use.resource);
    vessel.offered -= use.load * claim.ceiling;
  }
}

void FairShare::make_seed(ClaimId id) {
  claims_[id].share = unknown;
  seeds_.push_back(id);
}

// Progressive filling: the level rises from one stop to the next.
std::span<const ClaimId> FairShare::settle() {
  changed_.clear();
  level_ = 0;
  for (const ResourceId id : relieved_) {
    Vessel& vessel = vessels_[id];
    vessel.relieved = false;
    if (vessel.contended()) continue;
    for (const User& user : vessel.users)
      if (claims_[user.claim].limit == id) make_seed(user.claim);
  }
  for (const ClaimId id : seeds_) {
    const Claim& claim = claims_[id];
    if (!claim.active) continue;
    open_all(claim);
    if (!claim.rising) freeze(id, claim.top_share(), claim.ceiling, claim.ceiling_limit);
  }
  for (const ResourceId id : relieved_)
    if (vessels_[id].contended()) open(id);
  seeds_.clear();
  relieved_.clear();

  while (!stops_.empty()) {
    std::ranges::pop_heap(stops_, std::greater());
    const Stop stop = stops_.back();
    stops_.pop_back();
    level_ = std::max(level_, stop.share);
    if (stop.is_claim)
      reach_claim(stop.id);
    else
      reach_vessel(stop.id);
  }
  return changed_;
}

void FairShare::open(ResourceId id) {
  Vessel& vessel = vessels_[id];
  if (vessel.rising > 0) return;
  vessel.spare = vessel.capacity;
  vessel.slope = 0;
  for (const User& user : vessel.users) {
    Claim& claim = claims_[user.claim];
    const double load = claim.uses[user.use].load;
    if (!claim.rising && above(claim.share, level_)) {
      claim.rising = true;
      add_stop({std::min(claim.share, claim.top_share()), user.claim, true});
    }
    if (claim.rising) {
      ++vessel.rising;
      vessel.slope += load * claim.pace;
    } else {
      vessel.spare -= load * claim.rate;
    }
  }
  if (vessel.rising > 0) add_stop({vessel.full_at(), id});
}

void FairShare::open_all(const Claim& claim) {
  for (const Use& use : claim.uses)
    if (vessels_[use.resource].contended()) open(use.resource);
}

void FairShare::add_stop(Stop stop) {
  if (stop.share == unknown) return;
  stops_.push_back(stop);
  std::ranges::push_heap(stops_, std::greater());
}

// It has come to its ceiling, or to where it stopped before.
void FairShare::reach_claim(ClaimId id) {
  Claim& claim = claims_[id];
  if (!claim.rising) return;
  if (claim.share >= claim.top_share()) {
    freeze(id, claim.top_share(), claim.ceiling, claim.ceiling_limit);
    return;
  }
  const Vessel& limit = vessels_[claim.limit];
  if (limit.rising == 0 || !above(limit.full_at(), claim.share)) {
    freeze(id, claim.share, claim.rate, claim.limit);
    return;
  }
  claim.share = unknown;
  add_stop({claim.top_share(), id, true});
  open_all(claim);
}

// The share at which a resource fills only rises as others freeze, so a stale stop is simply put back.
void FairShare::reach_vessel(ResourceId id) {
  const Vessel& vessel = vessels_[id];
  if (vessel.rising == 0) return;
  if (above(vessel.full_at(), level_)) {
    add_stop({vessel.full_at(), id});
    return;
  }
  for (const User& user : vessel.users) {
    const Claim& claim = claims_[user.claim];
    if (!claim.rising) continue;
    const bool sooner = above(claim.share, level_);
    const bool departs = sooner && claim.share != unknown;
    freeze(user.claim, sooner ? level_ : claim.share, sooner ? level_ * claim.pace : claim.rate, id);
    if (departs) open_all(claim);
  }
}

void FairShare::freeze(ClaimId id, double share, double rate, ResourceId limit) {
  Claim& claim = claims_[id];
  if (claim.rate != rate || claim.limit != limit) changed_.push_back(id);
  claim.share = share;
  claim.rate = rate;
  claim.limit = limit;
  if (!claim.rising) return;
  claim.rising = false;
  for (const Use& use : claim.uses) {
    Vessel& vessel = vessels_[use.resource];
    if (vessel.rising == 0) continue;
    --vessel.rising;
    vessel.spare -= use.load * rate;
    vessel.slope -= use.load * claim.pace;
  }
}

double FairShare::load(ResourceId id) const {
  double sum = 0;
  for (const User& user : vessels_[id].users)
    sum += claims_[user.claim].uses[user.use].load * rate(user.claim);
  return sum;
}

}  // namespace roofcast::engine

// Weighted max-min fairness in each claim's dominant resource (Ghodsi et al., "Dominant Resource Fairness",
// NSDI 2011), kept up to date as claims come and go.
//
// A claim at rate r (whole tasks a second) loads resource j with r x flows_j x amount_j. Its dominant share
// is r x max_j(amount_j / capacity_j). All shares rise together, and a claim stops rising at its top rate or
// when a resource that it uses is full.
//
// After a change, that filling is done again only where it departs from the last one. A resource is opened at
// the level at which one of its users departs from its old course. The users that were still rising there are
// woken; one that stops where it did before disturbs nothing further.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "roofcast/engine/work.hpp"

namespace roofcast::engine {

using ClaimId = std::uint32_t;  // the caller's choice; small and reused

inline constexpr ResourceId no_resource = ~ResourceId{0};

class FairShare {
 public:
  ResourceId add_resource(double capacity);
  void set_capacity(ResourceId id, double capacity);

  void add(ClaimId id, std::span<const Demand> demands, double top_rate);
  void remove(ClaimId id);

  // Solves again what the changes reach. Returns the claims that are new or have a new rate or limit.
  std::span<const ClaimId> settle();
  bool settled() const { return seeds_.empty() && relieved_.empty(); }

  double rate(ClaimId id) const { return claims_[id].rate; }
  // What holds it below its top rate, or no_resource.
  ResourceId limit(ClaimId id) const { return claims_[id].limit; }
  // Units a second.
  double load(ResourceId id) const;
  double capacity(ResourceId id) const { return vessels_[id].capacity; }

 private:
  struct Use {
    ResourceId resource = 0;
    std::uint32_t place = 0;  // in the resource's users
    double amount = 0;
    double load = 0;
  };
  struct User {
    ClaimId claim = 0;
    std::uint32_t use = 0;
  };
  struct Claim {
    std::vector<Use> uses;
    double top_rate = 0;
    double ceiling = 0;  // its rate if alone
    ResourceId ceiling_limit = no_resource;
    double pace = 0;   // rate for each unit of dominant share
    double share = 0;  // at which it stops rising; infinite while that is not known
    double rate = 0;
    ResourceId limit = no_resource;
    bool active = false;
    bool rising = false;

    double top_share() const { return pace > 0 ? ceiling / pace : 0; }
  };
  // A resource, as it fills.
  struct Vessel {
    double capacity = 0;
    double offered = 0;  // load with every user at its ceiling
    std::vector<User> users;
    double spare = 0;  // this and the next two: while filling
    double slope = 0;
    std::uint32_t rising = 0;  // users; it is open while there are any
    bool relieved = false;

    // One that is not can slow nobody, so it passes no change on.
    bool contended() const { return offered > capacity * (1 + 1e-12) && users.size() > 1; }
    double full_at() const;
  };
  struct Stop {
    double share = 0;
    std::uint32_t id = 0;
    bool is_claim = false;

    bool operator>(const Stop& other) const;
  };

  void offer(Claim& claim);
  void withdraw(const Claim& claim);
  void make_seed(ClaimId id);
  void open(ResourceId id);
  void open_all(const Claim& claim);
  void add_stop(Stop stop);
  void reach_claim(ClaimId id);
  void reach_vessel(ResourceId id);
  void freeze(ClaimId id, double share, double rate, ResourceId limit);

  std::vector<Claim> claims_;
  std::vector<Vessel> vessels_;
  std::vector<ClaimId> seeds_;        // with no old course to follow
  std::vector<ResourceId> relieved_;  // were contended when a user left
  std::vector<ClaimId> changed_;
  std::vector<Stop> stops_;  // a heap, the lowest first
  double level_ = 0;         // the share that the filling has reached
};

}  // namespace roofcast::engine

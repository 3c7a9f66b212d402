// Events by time, and by the order of scheduling on ties.
#pragma once

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "roofcast/engine/event_graph.hpp"

namespace roofcast::engine {

enum class EventKind : std::uint8_t { latency_over, work_done, timer, supply_change };

struct Event {
  EventKind kind = EventKind::timer;  // first: padding at the end would make a copy overlap itself
  Seconds due = 0;                    // not negative, nor -0
  std::uint64_t ticket = 0;
  Tag subject = 0;  // a task, a timer's tag or a resource
};

// A binary heap. Which child comes first cannot be predicted, and std::pop_heap branches on it. Most events
// schedule another, so the top stays vacant after pop(), for that one to take.
class EventQueue {
 public:
  bool empty() const { return size() == 0; }
  std::size_t size() const { return heap_.size() - (vacant_ ? 1 : 0); }

  const Event& first() {
    close_up();
    return heap_.front();
  }

  // Returns the event's ticket, by which its subject tells it from those that have gone stale.
  std::uint64_t schedule(Seconds due, Tag subject, EventKind kind) {
    assert(std::isfinite(due));
    push({kind, due, take_ticket(), subject});
    return tickets_;
  }
  // One that no event has.
  std::uint64_t take_ticket() { return ++tickets_; }

  void pop() {
    close_up();
    vacant_ = true;
  }

  template <class Predicate>
  void erase_if(const Predicate& predicate) {
    close_up();
    std::erase_if(heap_, predicate);
    std::ranges::make_heap(heap_, [](const Event& a, const Event& b) { return before(b, a); });
  }

 private:
  // Positive doubles are in the order of their bits, so the ticket can be a carry.
  static bool before(const Event& a, const Event& b) {
    return std::bit_cast<std::uint64_t>(a.due) <
           std::bit_cast<std::uint64_t>(b.due) + static_cast<std::uint64_t>(a.ticket < b.ticket);
  }

  void push(const Event& event) {
    if (std::exchange(vacant_, false)) {
      fill_top(event);
      return;
    }
    heap_.emplace_back();
    raise(event, heap_.size() - 1);
  }

  void close_up() {
    if (!std::exchange(vacant_, false)) return;
    const Event last = heap_.back();
    heap_.pop_back();
    if (!heap_.empty()) fill_top(last);
  }

  // Most events belong near the bottom, so the hole sinks all the way first.
  void fill_top(const Event& event) {
    const std::size_t last = heap_.size() - 1;
    std::size_t hole = 0;
    for (std::size_t child = 1; child <= last; child = 2 * hole + 1) {
      child += static_cast<std::size_t>(before(heap_[std::min(child + 1, last)], heap_[child]));
      heap_[hole] = heap_[child];
      hole = child;
    }
    raise(event, hole);
  }

  void raise(const Event& event, std::size_t hole) {
    for (; hole > 0 && before(event, heap_[(hole - 1) / 2]); hole = (hole - 1) / 2)
      heap_[hole] = heap_[(hole - 1) / 2];
    heap_[hole] = event;
  }

  std::vector<Event> heap_;
  bool vacant_ = false;
  std::uint64_t tickets_ = 0;
};

}  // namespace roofcast::engine

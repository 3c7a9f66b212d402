// Values in a row, of which the least, and the next that is as low, are found in logarithmic time.
#pragma once

#include <algorithm>
#include <bit>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

namespace roofcast::workloads {

template <class Value>
class MinTree {
 public:
  static constexpr Value none = std::numeric_limits<Value>::has_infinity
                                    ? std::numeric_limits<Value>::infinity()
                                    : std::numeric_limits<Value>::max();

  MinTree() = default;
  // Each is `none`.
  explicit MinTree(std::size_t size) : nodes_(2 * std::bit_ceil(size), none), size_(size) {}

  Value at(std::size_t index) const { return nodes_[leaves() + index]; }
  Value least() const { return nodes_[1]; }

  void push_back(Value value) {
    if (size_ == leaves()) widen();
    set(size_++, value);
  }

  void set(std::size_t index, Value value) {
    std::size_t node = leaves() + index;
    if (nodes_[node] == value) return;
    for (; node > 0; node /= 2) {
      nodes_[node] = value;
      value = std::min(value, nodes_[node ^ 1U]);
    }
  }

  // The first index from `from` on whose value is at most `most`.
  std::optional<std::size_t> find(std::size_t from, Value most) const {
    if (from >= size_) return std::nullopt;
    std::size_t node = leaves() + from;
    while (nodes_[node] > most) {
      node = (node + 1) >> std::countr_one(node);  // the widest subtree that starts where this one ends
      if (node == 1) return std::nullopt;
    }
    return descend(node, most);
  }

  // The same from the start.
  std::optional<std::size_t> find_first(Value most) const {
    return least() > most ? std::nullopt : std::optional(descend(1, most));
  }

 private:
  std::size_t leaves() const { return nodes_.size() / 2; }

  std::size_t descend(std::size_t node, Value most) const {
    while (node < leaves()) node = 2 * node + static_cast<std::size_t>(nodes_[2 * node] > most);
    return node - leaves();
  }

  void widen() {
    const std::vector<Value> narrow = std::exchange(nodes_, std::vector<Value>(4 * size_, none));
    for (std::size_t index = 0; index < size_; ++index) set(index, narrow[size_ + index]);
  }

  std::vector<Value> nodes_{none, none};  // node n, from 1, is the lesser of 2 n and 2 n + 1
  std::size_t size_ = 0;
};

}  // namespace roofcast::workloads

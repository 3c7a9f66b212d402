// Seeded draws of a scenario's words. Draw in statements or chains of their own, never in two arguments of
// one call, whose order differs between compilers.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <string>
#include <vector>

#include "roofcast/engine/random.hpp"

namespace roofcast::drawn {

enum class Values : std::uint8_t { usual, extreme };

class Dice {
 public:
  Dice(std::uint64_t seed, Values values) : random_(engine::mix(seed)), values_(values) {}

  bool chance(double share) { return random_.uniform() < share; }
  int between(int low, int high) { return static_cast<int>(random_.between(low, high)); }

  int one_of(const std::vector<int>& numbers) { return numbers[index_below(numbers.size())]; }
  std::string word(const std::vector<std::string>& words) { return words[index_below(words.size())]; }
  // A power of two, at most `most`, that divides `whole`.
  int divisor(int whole, int most) {
    std::vector<int> found;
    for (int part = 1; part <= most && whole % part == 0; part *= 2) found.push_back(part);
    return one_of(found);
  }

  // Even in its logarithm. Among extreme values, one in four is up to a billion times further out, but stays
  // within `least` and `most`.
  std::string quantity(double low, double high, std::string_view unit, double least = 0, double most = 1e30) {
    double value = low * std::pow(high / low, random_.uniform());
    if (values_ == Values::extreme && chance(0.25)) value *= std::pow(10, between(-9, 9));
    return fmt::format("{:.3g}{}", std::min(std::max(value, least), most), unit);
  }
  std::string share(double low) { return chance(0.25) ? "100%" : quantity(low * 100, 100, "%", 0, 100); }

 private:
  std::size_t index_below(std::size_t size) { return random_.bits() % size; }

  engine::Random random_;
  Values values_;
};

class Mapping {
 public:
  template <class Value>
  Mapping& add(std::string_view key, const Value& value) {
    members_.push_back(fmt::format("{}: {}", key, value));
    return *this;
  }
  template <class Value>
  Mapping& add_if(bool wanted, std::string_view key, const Value& value) {
    return wanted ? add(key, value) : *this;
  }
  // Adds it with this chance.
  template <class Value>
  Mapping& maybe(Dice& dice, double chance, std::string_view key, const Value& value) {
    return add_if(dice.chance(chance), key, value);
  }
  std::string text() const { return fmt::format("{{{}}}", fmt::join(members_, ", ")); }

 private:
  std::vector<std::string> members_;
};

inline std::string list_of(const std::vector<std::string>& items) {
  return fmt::format("[{}]", fmt::join(items, ", "));
}

}  // namespace roofcast::drawn

// Quantities as types, so that bytes cannot be divided by FLOP/s. Each holds its value in base units.
#pragma once

#include <compare>

namespace roofcast {

template <class Tag>
struct Quantity {
  double value = 0;

  constexpr Quantity() = default;
  constexpr explicit Quantity(double base_units) : value(base_units) {}

  friend constexpr auto operator<=>(const Quantity&, const Quantity&) = default;
  constexpr Quantity& operator+=(Quantity other) { return *this = *this + other; }
  constexpr Quantity& operator-=(Quantity other) { return *this = *this - other; }
  constexpr Quantity& operator*=(double factor) { return *this = *this * factor; }
  friend constexpr Quantity operator+(Quantity a, Quantity b) { return Quantity(a.value + b.value); }
  friend constexpr Quantity operator-(Quantity a, Quantity b) { return Quantity(a.value - b.value); }
  friend constexpr Quantity operator*(Quantity a, double factor) { return Quantity(a.value * factor); }
  friend constexpr Quantity operator*(double factor, Quantity a) { return a * factor; }
  friend constexpr Quantity operator/(Quantity a, double divisor) { return Quantity(a.value / divisor); }
  friend constexpr double operator/(Quantity a, Quantity b) { return a.value / b.value; }
};

using Duration = Quantity<struct DurationTag>;    // s
using Bytes = Quantity<struct BytesTag>;          // B
using Bandwidth = Quantity<struct BandwidthTag>;  // B/s
using Flops = Quantity<struct FlopsTag>;          // FLOP
using FlopRate = Quantity<struct FlopRateTag>;    // FLOP/s
using Frequency = Quantity<struct FrequencyTag>;  // 1/s
using Power = Quantity<struct PowerTag>;          // W
using Money = Quantity<struct MoneyTag>;          // USD
using MoneyRate = Quantity<struct MoneyRateTag>;  // USD/s
using Share = Quantity<struct ShareTag>;          // 0 to 1

constexpr Duration operator/(Bytes size, Bandwidth rate) { return Duration(size.value / rate.value); }
constexpr Duration operator/(Flops work, FlopRate rate) { return Duration(work.value / rate.value); }
constexpr Bandwidth operator/(Bytes size, Duration time) { return Bandwidth(size.value / time.value); }
constexpr FlopRate operator/(Flops work, Duration time) { return FlopRate(work.value / time.value); }
constexpr Money operator*(MoneyRate rate, Duration time) { return Money(rate.value * time.value); }

}  // namespace roofcast

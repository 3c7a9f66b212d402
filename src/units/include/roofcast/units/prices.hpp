// Prices of things other than time. parse_quantity reads each.
#pragma once

#include <string>

#include "roofcast/units/quantity.hpp"

namespace roofcast {

using DataPrice = Quantity<struct DataPriceTag>;          // USD/GB
using CapacityPrice = Quantity<struct CapacityPriceTag>;  // USD/GB/s
using EnergyPrice = Quantity<struct EnergyPriceTag>;      // USD/J
using PowerPrice = Quantity<struct PowerPriceTag>;        // USD/W/s
using TokenPrice = Quantity<struct TokenPriceTag>;        // USD/token

constexpr Money operator*(DataPrice price, Bytes size) { return Money(price.value * size.value / 1e9); }
constexpr MoneyRate operator*(DataPrice price, Bandwidth rate) {
  return MoneyRate(price.value * rate.value / 1e9);
}
constexpr MoneyRate operator*(CapacityPrice price, Bytes size) {
  return MoneyRate(price.value * size.value / 1e9);
}
constexpr MoneyRate operator*(EnergyPrice price, Power draw) { return MoneyRate(price.value * draw.value); }
constexpr MoneyRate operator*(PowerPrice price, Power rated) { return MoneyRate(price.value * rated.value); }
constexpr MoneyRate operator/(Money sum, Duration time) { return MoneyRate(sum.value / time.value); }

std::string to_string(DataPrice price);
std::string to_string(CapacityPrice price);
std::string to_string(EnergyPrice price);
std::string to_string(PowerPrice price);
std::string to_string(TokenPrice price);

}  // namespace roofcast

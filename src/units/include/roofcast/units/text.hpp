// Quantities as people write and read them. Nothing here depends on the locale.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "roofcast/units/quantity.hpp"

namespace roofcast {

// what() is the cause, such as "'400' has no unit".
class UnitError : public std::invalid_argument {
 public:
  UnitError(const std::string& cause, std::string suggestion)
      : std::invalid_argument(cause), suggestion_(std::move(suggestion)) {}
  const std::string& suggestion() const { return suggestion_; }

 private:
  std::string suggestion_;
};

// The whole text as a finite decimal number: `8`, `-0.5`, `1e12`, `1_000`.
std::optional<double> parse_number(std::string_view text);

// `72.1%` is 72.1 and "%"; `2 ms` is 2 and " ms". The unit is not checked.
struct LeadingNumber {
  double number = 0;
  std::string_view rest;
};
std::optional<LeadingNumber> leading_number(std::string_view text);

// For any quantity of quantity.hpp. Throws UnitError.
template <class Q>
Q parse_quantity(std::string_view text);

// Three significant digits and the unit that suits the size; parse_quantity reads each back.
std::string to_string(Duration time);
std::string to_string(Bytes size);  // decimal: 85.5 GB
std::string to_string(Bandwidth rate);
std::string to_string(Flops work);
std::string to_string(FlopRate rate);
std::string to_string(Frequency rate);
std::string to_string(Power power);
std::string to_string(Money money);
std::string to_string(MoneyRate rate);
std::string to_string(Share share);
std::string to_binary_string(Bytes size);   // 79.6 GiB
std::string to_bit_string(Bandwidth rate);  // 400 Gb/s

// 0.0312, 31.2, 31,200: at least three significant digits, and every digit of the whole part.
std::string number_text(double number);
// 8.03 billion, 25.6 million, 19,366.
std::string count_text(double count);
// "1 node", "1,024 nodes".
std::string counted(double count, std::string_view noun);

}  // namespace roofcast

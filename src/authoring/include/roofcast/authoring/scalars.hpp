// The kinds of single value that a key can take, as a regular expression can tell them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace roofcast::authoring {

// Which numbers may be written with no unit.
enum class Bare : std::uint8_t { none, whole, any };

struct Scalar {
  std::string_view name;     // in the key table
  std::string_view noun;     // "a time"
  std::string_view example;  // empty where the noun says it all
  std::string pattern;       // ECMAScript, without anchors, of its text; empty: any text
  Bare bare = Bare::none;
  std::optional<double> min;  // of a bare number
  std::optional<double> max;
};

// Their patterns follow parse_quantity, which a test holds them to.
std::vector<Scalar> scalars();

// Matches each of the words as the reader does: in any letter case, and with `-`, `_` or a space alike.
std::string pattern_of_words(std::span<const std::string> words);

}  // namespace roofcast::authoring

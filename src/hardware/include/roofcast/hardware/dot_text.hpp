// Users' text inside a quoted Graphviz string.
#pragma once

#include <string>
#include <string_view>

namespace roofcast::hardware {

// Graphviz refuses a string of over 16 kB, and a box far smaller than that already hides the drawing.
inline std::string dot_text(std::string_view text) {
  constexpr std::size_t most_bytes = 400;
  std::string quoted;
  for (const char c : text) {
    const bool starts_character = (static_cast<unsigned char>(c) & 0xc0U) != 0x80U;
    if (quoted.size() >= most_bytes && starts_character) return quoted + "...";
    if (c == '"' || c == '\\') quoted += '\\';
    if (c == '&')
      quoted += "&amp;";
    else
      quoted += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  return quoted;
}

}  // namespace roofcast::hardware

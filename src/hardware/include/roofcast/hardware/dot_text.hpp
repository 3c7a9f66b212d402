// Users' text inside a quoted Graphviz string.
#pragma once

#include <string>
#include <string_view>

namespace roofcast::hardware {

inline std::string dot_text(std::string_view text) {
  std::string quoted;
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    if (c == '&')
      quoted += "&amp;";
    else
      quoted += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  return quoted;
}

}  // namespace roofcast::hardware

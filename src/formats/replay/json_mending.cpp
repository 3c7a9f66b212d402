#include "json_mending.hpp"

#include <algorithm>

namespace roofcast::formats::replay {
namespace {

void mend_string(std::string& text, std::size_t from, std::size_t to) {
  for (std::size_t at = from; at < to; ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (byte < ' ' || byte > '~') text[at] = '?';
    if (byte != '\\') continue;
    if (text[at + 1] == '"' || text[at + 1] == '\\')
      ++at;
    else
      text[at] = '/';
  }
}

}  // namespace

std::size_t closing_quote(std::string_view text, std::size_t from) {
  for (std::size_t at = text.find('"', from); at != std::string_view::npos; at = text.find('"', at + 1)) {
    std::size_t escapes = 0;
    while (escapes < at && text[at - 1 - escapes] == '\\') ++escapes;
    if (escapes % 2 == 0) return at;
  }
  return std::string_view::npos;
}

void mend_json(std::string& text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') {
      const std::size_t end = std::min(closing_quote(text, at + 1), text.size());
      mend_string(text, at + 1, end);
      at = end;
      continue;
    }
    if (text[at] == ',' &&
        std::string_view("]}").find(text[std::min(text.find_first_not_of(" \t\r\n", at + 1), text.size())]) !=
            std::string_view::npos)
      text[at] = ' ';
    for (const std::string_view word : {"inf", "nan", "NaN", "Infinity"})
      if (std::string_view(text).substr(at).starts_with(word))
        text.replace(at, word.size(), word.size(), ' ')[at] = '0';
  }
}

}  // namespace roofcast::formats::replay

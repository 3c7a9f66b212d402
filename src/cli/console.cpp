#include <fmt/core.h>

#include <array>
#include <istream>
#include <ostream>

#include "command.hpp"
#include "roofcast/formats/text_file.hpp"

namespace roofcast::cli {

void Console::tell(std::string_view label, report::Tone tone, std::string_view text) const {
  err << report::painted(fmt::format("{}:", label), tone, terminal.err) << ' ' << report::printable(text)
      << '\n';
}

std::string Console::read_bytes() const {
  std::string bytes;
  std::array<char, 65536> block{};
  while (in.read(block.data(), block.size()) || in.gcount() > 0) {
    bytes.append(block.data(), static_cast<std::size_t>(in.gcount()));
    if (bytes.size() > formats::max_text_bytes)
      throw InputError(formats::origin_of(standard_input), "it is too large");
  }
  return bytes;
}

std::string Console::read_input() const {
  return formats::decode_text(read_bytes(), formats::origin_of(standard_input));
}

}  // namespace roofcast::cli

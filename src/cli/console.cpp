#include <fmt/core.h>

#include <ostream>

#include "command.hpp"
#include "roofcast/formats/text_file.hpp"

namespace roofcast::cli {

void Console::tell(std::string_view label, report::Tone tone, std::string_view text) const {
  err << report::painted(fmt::format("{}:", label), tone, terminal.err) << ' ' << report::printable(text)
      << '\n';
}

std::string Console::read_bytes() const { return formats::read_pipe(in, formats::origin_of(standard_input)); }

std::string Console::read_input() const {
  return formats::decode_text(read_bytes(), formats::origin_of(standard_input));
}

}  // namespace roofcast::cli

// The JSON of PyTorch's profiler, which is not always valid.
#pragma once

#include <string>
#include <string_view>

namespace roofcast::formats::replay {

// Of the string whose text goes on at `from`; npos where it has none.
std::size_t closing_quote(std::string_view text, std::size_t from);

// Mends in place what the profiler is known to write and JSON forbids: inf and nan, a comma after the last
// item, and in strings control characters, stray backslashes and bytes of other encodings.
void mend_json(std::string& text);

}  // namespace roofcast::formats::replay

// Bytes to text, whatever the editor or the system that saved them.
#pragma once

#include <string>
#include <string_view>

#include "roofcast/spec/error.hpp"

namespace roofcast::formats {

// Throws InputError where the start of a file shows that it is not text, and says what it is.
void refuse_binary(std::string_view start, const Origin& origin);

// UTF-8 with "\n" line ends and no byte order marks. Throws InputError.
std::string text_of_bytes(std::string bytes, const Origin& origin);

}  // namespace roofcast::formats

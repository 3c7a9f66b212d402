// Text files as people save them.
#pragma once

#include <filesystem>
#include <string>

#include "roofcast/spec/error.hpp"

namespace roofcast::formats {

// No file is read or unpacked beyond this, so that an endless one ends in an error.
inline constexpr std::size_t max_text_bytes = std::size_t{2} << 30U;

// UTF-8 with "\n" line ends and no byte order mark, from UTF-8, UTF-16 or Windows-1252, gzipped or not.
// Throws InputError for anything that is not text.
std::string decode_text(std::string bytes, const Origin& origin, std::size_t limit = max_text_bytes);

// Reads and decodes. Pipes work too, but only once.
std::string read_text_file(const std::filesystem::path& path);

// The file as a whole, for errors.
Origin origin_of(const std::filesystem::path& path);

}  // namespace roofcast::formats

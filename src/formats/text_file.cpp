#include "roofcast/formats/text_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>
#include <system_error>
#include <utility>
#include <vector>

#include "byte_source.hpp"
#include "encoding.hpp"
#include "input_limits.hpp"
#include "roofcast/units/text.hpp"

namespace roofcast::formats {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{1} << 16U;
constexpr std::size_t block_bytes = 4 * limits::mebibyte;

struct SizeLimit {
  std::size_t bytes = 0;
  bool is_of_pipe = false;

  void check(std::size_t size, const Origin& origin) const {
    if (size <= bytes) return;
    throw InputError(
        origin, fmt::format("it holds more than {}", to_binary_string(Bytes(static_cast<double>(bytes)))),
        is_of_pipe ? "save it to a file, which may be larger" : "cut it into parts");
  }
};

SizeLimit limit_for_pipe(std::size_t limit) {
  return {std::min(limit, limits::piped_bytes), limits::piped_bytes < limit};
}

// Nothing is kept, so that a refusal takes no memory.
std::size_t unpacked_size(const std::filesystem::path& path, SizeLimit limit) {
  ByteSource source(path);
  for (std::string chunk; source.append_to(chunk, chunk_bytes); chunk.clear())
    limit.check(source.bytes_given(), source.origin());
  return source.bytes_given();
}

// The rest of the source, after `start`. What goes beyond the expected size is gathered in blocks, as one
// string that grows holds up to three times its text.
std::string gather(std::string start, ByteSource& source, std::size_t expected, SizeLimit limit) {
  std::vector<std::string> blocks;
  blocks.push_back(std::move(start));
  blocks.back().reserve(expected + chunk_bytes);
  do {
    limit.check(source.bytes_given(), source.origin());
    if (source.bytes_given() > expected && blocks.back().size() >= block_bytes)
      blocks.emplace_back().reserve(block_bytes);
  } while (source.append_to(blocks.back(), chunk_bytes));
  std::string bytes = std::move(blocks.front());
  if (blocks.size() > 1) bytes.reserve(source.bytes_given());
  for (std::size_t block = 1; block < blocks.size(); ++block) bytes += std::exchange(blocks[block], {});
  return bytes;
}

std::string whole_text(ByteSource& source, std::size_t expected, SizeLimit limit) {
  std::string start;
  source.append_to(start, chunk_bytes);
  refuse_binary(start, source.origin());
  limit.check(expected, source.origin());
  return text_of_bytes(gather(std::move(start), source, expected, limit), source.origin());
}

}  // namespace

std::string read_text_file(const std::filesystem::path& path, std::size_t limit) {
  ByteSource source(path);
  std::error_code has_no_size;
  std::size_t size = std::filesystem::file_size(path, has_no_size);
  if (has_no_size) return whole_text(source, 0, limit_for_pipe(limit));
  if (source.is_gzipped() && size > limits::mebibyte) size = unpacked_size(path, {limit});
  return whole_text(source, size, {limit});
}

std::string read_pipe(std::istream& pipe, const Origin& origin) {
  ByteSource source(pipe, origin);
  return gather("", source, 0, limit_for_pipe(max_text_bytes));
}

std::string decode_text(std::string bytes, const Origin& origin, std::size_t limit) {
  const std::size_t size = bytes.size();
  std::istringstream stream(std::move(bytes));
  ByteSource source(stream, origin);
  return whole_text(source, size, {limit});
}

Origin origin_of(const std::filesystem::path& path) {
  return {std::make_shared<const std::string>(path.string()), 0};
}

}  // namespace roofcast::formats

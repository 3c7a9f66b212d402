#include "encoding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace roofcast::formats {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

enum class ByteOrder : std::uint8_t { none, little, big };

// Without a mark, UTF-16 shows in the zero halves of its first two characters.
ByteOrder utf16_order(std::string_view bytes) {
  std::string zeros;
  for (const char c : bytes.substr(0, 4)) zeros += c == '\0' ? '0' : 'x';
  if (bytes.starts_with("\xff\xfe") || zeros == "x0x0") return ByteOrder::little;
  return bytes.starts_with("\xfe\xff") || zeros == "0x0x" ? ByteOrder::big : ByteOrder::none;
}

void refuse_zeros(std::string_view text, const Origin& origin) {
  if (text.find('\0') != std::string::npos)
    throw InputError(origin, "it holds binary data, not text", "give a text file, in UTF-8");
}

void reject_known_binary(std::string_view bytes, const Origin& origin) {
  struct Binary {
    std::string_view magic, name, advice;
  };
  constexpr std::array<Binary, 9> known{{
      {"PK\x03\x04", "a zip archive or a spreadsheet", "unpack it, or save the sheet as CSV"},
      {"\xd0\xcf\x11\xe0", "an Excel workbook", "save the sheet as CSV"},
      {"PAR1\x15", "a Parquet file", "export it as CSV or JSON Lines"},
      {"\x28\xb5\x2f\xfd", "compressed with zstd", "unpack it, or use gzip"},
      {"\xfd\x37zXZ", "compressed with xz", "unpack it, or use gzip"},
      {"BZh91AY", "compressed with bzip2", "unpack it, or use gzip"},
      {"GGUF", "a GGUF model", "give the model's config.json"},
      {"\xff\xfe\0\0"sv, "in UTF-32", "save it as UTF-8"},
      {"{\\rtf1", "a word processor's RTF", "save it as plain text"},
  }};
  for (const Binary& binary : known)
    if (bytes.starts_with(binary.magic))
      throw InputError(origin, fmt::format("it is {}, not plain text", binary.name),
                       std::string(binary.advice));
}

void append_utf8(std::string& text, char32_t point) {
  if (point < 0x80) {
    text += static_cast<char>(point);
    return;
  }
  const unsigned tail = 1U + (point >= 0x800 ? 1U : 0U) + (point >= 0x10000 ? 1U : 0U);
  text += static_cast<char>((0xff80U >> tail) | (point >> (6 * tail)));
  for (unsigned left = tail; left > 0; --left)
    text += static_cast<char>(0x80U | ((point >> (6 * (left - 1))) & 0x3fU));
}

std::string from_utf16(std::string_view bytes, bool big_endian, const Origin& origin) {
  if (bytes.size() % 2 != 0) throw InputError(origin, "the UTF-16 text is cut short", "save it as UTF-8");
  const auto unit_at = [&](std::size_t at) -> char32_t {
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? first * 256U + second : second * 256U + first;
  };
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    char32_t point = unit_at(at);
    if (point >> 10U == 0x36 && at + 2 < bytes.size() && unit_at(at + 2) >> 10U == 0x37) {
      at += 2;
      point = 0x10000 + ((point & 0x3ffU) << 10U) + (unit_at(at) & 0x3ffU);
    } else if (point >> 11U == 0x1b) {
      point = U'\ufffd';  // half of a surrogate pair
    }
    append_utf8(text, point);
  }
  return text;
}

// Most files are, and eight bytes at a time show it.
bool is_ascii(std::string_view bytes) {
  std::uint64_t bits = 0;
  for (std::uint64_t word = 0; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
    std::memcpy(&word, bytes.data(), sizeof word);
    bits |= word;
  }
  for (const char c : bytes) bits |= static_cast<unsigned char>(c);
  return (bits & 0x8080808080808080ULL) == 0;
}

bool is_utf8(std::string_view bytes) {
  if (is_ascii(bytes)) return true;
  int owed = 0;
  unsigned before = 0;
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x80 && owed == 0) continue;
    const bool continues = byte >> 6U == 2;
    if (continues != (owed > 0) || (!continues && (byte < 0xc2 || byte > 0xf4))) return false;
    // Forms that are longer than they need be, surrogates, and what is beyond Unicode.
    if ((before == 0xe0 && byte < 0xa0) || (before == 0xf0 && byte < 0x90) ||
        (before == 0xed && byte >= 0xa0) || (before == 0xf4 && byte >= 0x90))
      return false;
    before = byte;
    owed = continues ? owed - 1 : 1 + static_cast<int>(byte >= 0xe0) + static_cast<int>(byte >= 0xf0);
  }
  return owed == 0;
}

std::string from_windows_1252(std::string_view bytes) {
  constexpr std::u32string_view from_0x80 = U"€\ufffd‚ƒ„…†‡ˆ‰Š‹Œ\ufffdŽ\ufffd\ufffd‘’“”•–—˜™š›œ\ufffdžŸ";
  std::string text;
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    append_utf8(text, byte >= 0x80 && byte < 0xa0 ? from_0x80[byte - 0x80] : byte);
  }
  return text;
}

// Takes out each `mark`, or turns it into a new line where `ends_line` says so of the text after it.
template <class EndsLine>
void take_out(std::string& text, std::string_view mark, EndsLine ends_line) {
  std::size_t kept = text.find(mark);
  if (kept == std::string::npos) return;
  for (std::size_t at = kept; at < text.size();) {
    at += mark.size();
    if (ends_line(std::string_view(text).substr(at))) text[kept++] = '\n';
    const std::size_t next = std::min(text.find(mark, at), text.size());
    std::memmove(text.data() + kept, text.data() + at, next - at);
    kept += next - at;
    at = next;
  }
  text.resize(kept);
}

}  // namespace

void refuse_binary(std::string_view start, const Origin& origin) {
  reject_known_binary(start, origin);
  if (utf16_order(start) == ByteOrder::none) refuse_zeros(start, origin);
}

std::string text_of_bytes(std::string bytes, const Origin& origin) {
  if (const ByteOrder order = utf16_order(bytes); order != ByteOrder::none)
    bytes = from_utf16(bytes, order == ByteOrder::big, origin);
  // Files that were joined with `cat` each bring a mark of their own.
  take_out(bytes, byte_order_mark, [](std::string_view /*unused*/) { return false; });
  std::string text = is_utf8(bytes) ? std::move(bytes) : from_windows_1252(bytes);
  if (text.ends_with('\x1a')) text.pop_back();  // the end-of-file mark that `copy` appends on Windows
  refuse_zeros(text, origin);
  // CRLF, a lone CR, and the CR CR LF that Python's csv module writes on Windows.
  take_out(text, "\r",
           [](std::string_view rest) { return !rest.starts_with('\n') && !rest.starts_with("\r\n"); });
  return text;
}

}  // namespace roofcast::formats

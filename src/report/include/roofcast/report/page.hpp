// Text for a terminal. Everything added is made printable, so a user's text cannot carry an escape code.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace roofcast::report {

struct Style {
  bool color = false;
  int width = 100;  // columns
};

enum class Tone : std::uint8_t { plain, strong, faint, accent, warning, alarm };

// Control characters, and those that reorder text, become visible escapes such as \x1b.
std::string printable(std::string_view text);

std::string painted(std::string_view text, Tone tone, const Style& style);

// `share` of `columns` blocks, in eighths, padded to `columns`.
std::string bar(double share, int columns);

struct Row {
  std::string label;
  std::string text;
};

struct Bar {
  std::string label;
  double share = 0;
  std::string text;
  Tone tone = Tone::plain;
};

// A row of a table, with lines under it that are not set in columns.
struct NotedRow {
  std::vector<std::string> cells;
  std::vector<std::string> notes;  // wrapped
  std::string command;             // never wrapped, so that it can be copied
};

// Each `--set KEY=VALUE`, quoted for a POSIX shell.
std::string set_options(const std::vector<std::string>& settings);

class Page {
 public:
  explicit Page(Style style) : style_(style) {}

  // Wrapped to the width, with `lead` before its first line and as much space before the others.
  void paragraph(std::string_view text, Tone tone = Tone::plain, std::string_view lead = "");
  // After an empty line.
  void heading(std::string_view text);
  void gap();
  void rows(const std::vector<Row>& rows);
  // The first row holds the titles. The first column is set to the left, and the others to the right.
  void table(const std::vector<std::vector<std::string>>& rows);
  // `sides` has `<` or `>` for each column.
  void table(const std::vector<NotedRow>& rows, std::string_view sides);
  void command(std::string_view text, std::string_view lead);
  void bars(const std::vector<Bar>& bars);
  // Nothing where there are no items.
  void list(std::string_view title, const std::vector<std::string>& items);

  const std::string& text() const { return text_; }

 private:
  Style style_;
  std::string text_;
};

}  // namespace roofcast::report

// What the readers of request logs share: the layouts, and turning rows into a trace.
#pragma once

#include <span>
#include <vector>

#include "dates.hpp"
#include "roofcast/formats/request_trace.hpp"

namespace roofcast::formats::data {

struct TraceLayout {
  std::string_view format;
  std::string_view arrival;  // empty: lengths only
  std::string_view input_tokens;
  std::string_view output_tokens;
  double time_unit_s = 0;  // 0: times are dates
  int tokens_per_hash = 0;
  std::string_view marker;  // a column that tells it from a later layout
  std::string_view note;

  std::vector<std::string_view> required() const;
};

// The layouts to try, in order, with the user's names and units in them. They point into `columns`.
std::vector<TraceLayout> trace_layouts(const TraceColumns& columns);

[[noreturn]] void fail_no_layout(const Origin& origin, const std::vector<std::string>& found,
                                 const TraceColumns& columns);

class TraceBuilder {
 public:
  // `text` is that of the file, where it may hold dates.
  explicit TraceBuilder(const TraceLayout& layout, std::string_view text = {});

  long double seconds_of(double number, const Origin& origin) const;
  long double seconds_of_date(std::string_view text, const Origin& origin);
  Dates& dates() { return dates_; }

  void add(long double arrival_s, std::int64_t input_tokens, std::int64_t output_tokens,
           const Origin& origin);
  // To the latest request: a name for each block of its prompt, or the prompt's tokens.
  void add_blocks(std::span<const std::uint64_t> blocks);
  void add_tokens(std::span<const std::uint64_t> tokens);

  RequestTrace finish(const Origin& origin) &&;

 private:
  void add_hash(std::uint64_t hash);

  TraceLayout layout_;
  Dates dates_;
  RequestTrace trace_;
  long double first_arrival_s_ = 0;
  std::size_t block_mismatches_ = 0;
};

RequestTrace parse_json_trace(std::string_view text, const Origin& origin, const TraceColumns& columns);

}  // namespace roofcast::formats::data

#include "roofcast/formats/request_trace.hpp"

#include "json_text.hpp"
#include "roofcast/formats/table.hpp"
#include "roofcast/formats/text_file.hpp"
#include "trace_builder.hpp"
#include "words.hpp"

namespace roofcast::formats {
namespace {

using namespace data;

long double arrival_in(const Table& table, std::size_t column, TraceBuilder& builder, const Origin& row) {
  if (const auto date = builder.dates().unless_number(table.text(column), table.header()[column], row))
    return *date;
  return builder.seconds_of(table.number(column), row);
}

// Without times, nothing else tells a spreadsheet's last row from one more request.
void reject_total_row(const Table& table) {
  const std::string label = lower_case(table.cell(0));
  if (label.starts_with("total") || label == "sum")
    throw InputError(table.origin(), "this row holds totals, not a request", "remove it");
}

RequestTrace read_rows(std::string_view text, Table& table, const TraceLayout& layout, const Origin& origin) {
  const std::size_t input = *table.column(layout.input_tokens);
  const std::size_t output = *table.column(layout.output_tokens);
  const auto arrival = layout.arrival.empty() ? std::nullopt : table.column(layout.arrival);
  TraceBuilder builder(layout, text);
  while (table.next_row()) {
    const Origin row = table.origin();
    if (!arrival) reject_total_row(table);
    const long double arrival_s = arrival ? arrival_in(table, *arrival, builder, row) : 0;
    const std::int64_t input_tokens = table.count(input);
    builder.add(arrival_s, input_tokens, table.count(output), row);
  }
  RequestTrace trace = std::move(builder).finish(origin);
  if (table.column("hash_ids"))
    trace.notes.emplace_back("'hash_ids' is read from JSON only, so no prefixes are shared.");
  return trace;
}

}  // namespace

RequestTrace parse_request_trace(std::string_view text, const Origin& origin, const TraceColumns& columns) {
  if (trim(text).empty()) throw InputError(origin, "the file is empty", "check that the export finished");
  if (looks_like_json(text)) return parse_json_trace(text, origin, columns);
  for (const TraceLayout& layout : trace_layouts(columns))
    if (auto table = Table::find(text, origin, layout.required()))
      return read_rows(text, *table, layout, origin);
  fail_no_layout(origin, Table::likely_header(text), columns);
}

RequestTrace read_request_trace(const std::filesystem::path& path, const TraceColumns& columns) {
  return parse_request_trace(read_text_file(path), origin_of(path), columns);
}

}  // namespace roofcast::formats

// The schema's patterns accept the very texts that the reader does.
#include "roofcast/authoring/scalars.hpp"

#include <algorithm>
#include <iterator>
#include <regex>
#include <sstream>

#include "roofcast/units/prices.hpp"
#include "roofcast/units/text.hpp"
#include "support/catch.hpp"

namespace roofcast::authoring {
namespace {

std::vector<std::string> split_at_spaces(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

// Right and wrong ones, of every quantity.
std::vector<std::string> spellings() {
  const auto times = split_at_spaces(
      "ns nsec us \u00b5s \u03bcs usec microseconds ms MS msec millisecond s S sec secs Seconds m min mins "
      "minute h H hr "
      "hrs hours d day days w week mo month Months y yr yrs year");
  const auto things = split_at_spaces(
      "B b byte Bytes bit bits bps Bps FLOP flops FLOPS Op W w watts Wh wh Hz hz IOPS rps qps tok token "
      "Tokens req "
      "requests % USD usd $ EUR GPU");
  std::vector<std::string> units = times;
  for (const std::string& time : times)
    for (const char* above : {"/", "GB/", "USD/", "USD/GB-"}) units.push_back(above + time);
  for (const std::string& thing : things) {
    for (const char* prefix : {"", "k", "Gi", "g", "USD/M", "USD/1M", "USD/million"})
      units.push_back(prefix + thing);
    for (const char* prefix : {"", "T", "USD/k"}) units.push_back(prefix + thing + "/s");
  }
  std::vector<std::string> texts{
      "$1", "$1/h", "$1 / GB / month", "1 GB / s", "1 USD / 1M tokens", "1 USD/million tokens"};
  for (const std::string& unit : units) texts.push_back("1 " + unit);
  for (const std::string& number :
       split_at_spaces("1 +1 0.5 .5 1. 1e-3 1E0 0_1 0.0_1 _1 1_ 1.2.3 0x1 one 1e"))
    for (const char* unit : {"", "GB", " s", "%"}) texts.push_back(number + unit);
  return texts;
}

template <class Quantity>
bool is_read(const std::string& text) {
  try {
    parse_quantity<Quantity>(text);
    return true;
  } catch (const UnitError&) {
    return false;
  }
}

void check_pattern(std::string_view name, bool (*reader_takes)(const std::string&)) {
  static const std::vector<std::string> texts = spellings();
  const std::vector<Scalar> all = scalars();
  const Scalar& scalar = *std::ranges::find(all, name, &Scalar::name);
  const std::regex pattern(scalar.pattern, std::regex::nosubs);
  std::string only_read;
  std::string only_matched;
  for (const std::string& text : texts) {
    const bool matches = std::regex_match(text, pattern);
    if (matches != reader_takes(text)) (matches ? only_matched : only_read) += "'" + text + "' ";
  }
  INFO(name << " in src/authoring/scalars.cpp lacks " << only_read << "and wrongly takes " << only_matched);
  CHECK((only_read.empty() && only_matched.empty()));
  if (!scalar.example.empty()) CHECK(reader_takes(std::string(scalar.example)));
}

TEST_CASE("a unit's pattern matches what the reader reads, and nothing else") {
  check_pattern("number", [](const std::string& text) { return parse_number(text).has_value(); });
  check_pattern("share", is_read<Share>);
  check_pattern("time", is_read<Duration>);
  check_pattern("size", is_read<Bytes>);
  check_pattern("bandwidth", is_read<Bandwidth>);
  check_pattern("flops", is_read<Flops>);
  check_pattern("flop-rate", is_read<FlopRate>);
  check_pattern("frequency", is_read<Frequency>);
  check_pattern("power", is_read<Power>);
  check_pattern("money", is_read<Money>);
  check_pattern("time-price", is_read<MoneyRate>);
  check_pattern("data-price", is_read<DataPrice>);
  check_pattern("capacity-price", is_read<CapacityPrice>);
  check_pattern("energy-price", is_read<EnergyPrice>);
  check_pattern("power-price", is_read<PowerPrice>);
  check_pattern("token-price", is_read<TokenPrice>);
}

}  // namespace
}  // namespace roofcast::authoring

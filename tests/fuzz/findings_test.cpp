// The fuzzer's parsers in the ordinary build: on their seeds, and on every input that once broke one.
#include <filesystem>
#include <fstream>
#include <iterator>

#include "parsers.hpp"
#include "support/catch.hpp"
#include "support/refusal.hpp"

namespace {

std::vector<std::string> findings_of(const fuzz::Parser& parser) {
  std::vector<std::string> findings;
  std::error_code has_none;
  for (const auto& finding : std::filesystem::directory_iterator(
           std::filesystem::path("tests/fuzz/findings") / parser.name, has_none)) {
    std::ifstream file(finding.path(), std::ios::binary);
    findings.emplace_back(std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>());
  }
  return findings;
}

}  // namespace

TEST_CASE("each parser accepts its seeds, and reads or refuses a seed cut short and what the fuzzer found") {
  for (const fuzz::Parser& parser : fuzz::parsers()) {
    CAPTURE(parser.name);
    for (const std::string& seed : parser.seeds) {
      CAPTURE(seed);
      CHECK_NOTHROW(parser.parse(seed));
    }
    const std::string& first = parser.seeds.at(0);
    for (std::size_t size = 0; size < first.size(); size += 1 + first.size() / 200)
      CHECK_NOTHROW(refusal_of([&] { parser.parse(first.substr(0, size)); }));
    for (const std::string& finding : findings_of(parser)) {
      CAPTURE(finding);
      CHECK_NOTHROW(refusal_of([&] { parser.parse(finding); }));
    }
  }
}

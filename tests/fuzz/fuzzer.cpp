// libFuzzer's entry points. ROOFCAST_PARSER names the parser, and its seeds go to the folder ROOFCAST_SEEDS.
// Without a parser's name, it lists them.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "parsers.hpp"
#include "roofcast/spec/error.hpp"

namespace {

const fuzz::Parser* chosen = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*unused*/, char*** /*unused*/) {
  const char* name = std::getenv("ROOFCAST_PARSER");
  const auto all = fuzz::parsers();
  const auto found = std::ranges::find(all, name != nullptr ? name : "", &fuzz::Parser::name);
  if (found == all.end()) {
    if (name != nullptr) std::cerr << "No parser is named '" << name << "'. They are:\n";
    for (const fuzz::Parser& parser : all) std::cout << parser.name << '\n';
    std::exit(name != nullptr ? EXIT_FAILURE : EXIT_SUCCESS);
  }
  chosen = &*found;
  if (const char* folder = std::getenv("ROOFCAST_SEEDS"))
    for (std::size_t i = 0; i < chosen->seeds.size(); ++i)
      std::ofstream(std::filesystem::path(folder) / ("seed-" + std::to_string(i)), std::ios::binary)
          << chosen->seeds[i];
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  try {
    chosen->parse({reinterpret_cast<const char*>(bytes), size});
  } catch (const roofcast::InputError&) {
    return 0;  // a refusal is a right answer
  }
  return 0;
}

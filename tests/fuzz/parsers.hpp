// Every parser that roofcast has of its own, as something to throw bytes at.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace fuzz {

struct Parser {
  std::string_view name;
  // Nothing but InputError may leave it.
  std::function<void(std::string_view bytes)> parse;
  // Inputs that it accepts. Some are the project's files, so the working folder is the repository's root.
  std::vector<std::string> seeds;
};

std::span<const Parser> parsers();

}  // namespace fuzz

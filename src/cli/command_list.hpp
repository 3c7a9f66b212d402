// The commands as they declare themselves. The parser of arguments, the help and completion all read this.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "command.hpp"

namespace roofcast::cli {

struct Parameter {
  std::string name;   // an option's starts with a dash
  std::string value;  // the word for an option's value in the help, such as FILE
  std::string help;
  std::variant<bool*, std::string*, std::vector<std::string>*> into;
  bool required = false;
  Suggestions suggestions;

  bool is_option() const { return name.starts_with('-'); }
  bool is_flag() const { return std::holds_alternative<bool*>(into); }
  bool repeats() const { return std::holds_alternative<std::vector<std::string>*>(into); }
};

struct Command {
  std::string name;
  std::string purpose;
  std::string examples;
  std::vector<Parameter> parameters;
  Action action;  // keeps what they point into
};

// In the order of the help.
std::vector<Command> all_commands();

}  // namespace roofcast::cli

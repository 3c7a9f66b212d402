// The command line, apart from the process that it runs in.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <span>
#include <string>

#include "roofcast/report/page.hpp"

namespace roofcast::cli {

enum class Status : std::uint8_t {
  answered = 0,
  fault = 1,  // of roofcast or of the machine
  bad_input = 2,
  infeasible = 3,
  check_failed = 4,
};

// Which of the streams a person is watching. The default is neither.
struct Terminal {
  report::Style out;
  report::Style err;
  bool shows_progress = false;
};

// From the process's own streams, NO_COLOR and TERM.
Terminal detect_terminal();

// `arguments` are those after the program's name. Returns the exit status, and throws nothing.
int run(std::span<const std::string> arguments, std::istream& in, std::ostream& out, std::ostream& err,
        const Terminal& terminal = {});

}  // namespace roofcast::cli

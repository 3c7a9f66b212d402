#include <iostream>
#include <vector>

#include "roofcast/cli/program.hpp"
#include "roofcast/os/ending.hpp"
#include "roofcast/os/standard_streams.hpp"

int main(int argc, char** argv) {
  using namespace roofcast;
  os::StandardStreams streams;
  os::guard_process();
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const int status = cli::run(arguments, std::cin, streams.out(), streams.err(), cli::detect_terminal());
  os::end_if_signalled();
  return status == 0 && streams.has_lost_messages() ? static_cast<int>(cli::Status::fault) : status;
}

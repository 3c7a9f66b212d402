// Standard input that may hold a trace of kernels, whose readers take only files.
#pragma once

#include <optional>
#include <string>

#include "command.hpp"
#include "roofcast/spec/recording.hpp"

namespace roofcast::cli {

class PipedInput {
 public:
  explicit PipedInput(const Console& console) : bytes_(console.read_bytes()) {}

  // Empty where it holds something else. These throw InputError.
  std::optional<Recording> recording() const;
  std::string text() const;

 private:
  std::string bytes_;
};

}  // namespace roofcast::cli

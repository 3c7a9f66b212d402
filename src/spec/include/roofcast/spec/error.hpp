// Bad input, and where it was written.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>

namespace roofcast {

struct Origin {
  std::shared_ptr<const std::string> file;  // as shown to the user; null where no file is involved
  int line = 0;                             // from 1; 0 where there is none
};

// what() reads "FILE:LINE: CAUSE; SUGGESTION".
class InputError : public std::runtime_error {
 public:
  InputError(const Origin& origin, const std::string& cause, const std::string& suggestion = "");
};

}  // namespace roofcast

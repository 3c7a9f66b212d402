// Bad input. A workload that does not fit is no error: it is a result.
#pragma once

#include <stdexcept>
#include <string>

#include "roofcast/export.hpp"

namespace roofcast {  // NOLINT(modernize-concat-nested-namespaces): for C++17
inline namespace v1 {

// what() reads "FILE:LINE: CAUSE; SUGGESTION".
class ROOFCAST_EXPORT InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& message);

  // Empty and 0 where the fault is on no line, as in a replaced key.
  std::string file() const;
  int line() const;
};

}  // namespace v1
}  // namespace roofcast

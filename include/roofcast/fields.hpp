// A result, or a part of one, read by the dotted paths of the command's JSON.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "roofcast/export.hpp"

namespace roofcast {  // NOLINT(modernize-concat-nested-namespaces): for C++17
inline namespace v1 {

// A path is like "metrics.ttft_s.p99" or "plans.0.nodes"; the empty one is this value itself. What is unknown
// is empty, never 0. A path that is not there throws std::out_of_range, and a value of another type
// std::invalid_argument. It never changes, is cheap to copy, and may be shared between threads.
class ROOFCAST_EXPORT Fields {
 public:
  std::optional<double> number(std::string_view path = {}) const;
  std::optional<std::string> text(std::string_view path = {}) const;
  std::optional<bool> flag(std::string_view path = {}) const;

  std::optional<Fields> section(std::string_view path) const;
  std::vector<std::string> keys(std::string_view path = {}) const;   // of a section
  std::vector<Fields> items(std::string_view path = {}) const;       // of a list
  std::vector<std::string> texts(std::string_view path = {}) const;  // of a list

  bool contains(std::string_view path) const;

 private:
  friend struct Access;
  struct Data;
  explicit Fields(std::shared_ptr<const Data> data);
  std::shared_ptr<const Data> data_;
};

}  // namespace v1
}  // namespace roofcast

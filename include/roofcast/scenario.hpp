// A scenario as it is written, with the changes made to it.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "roofcast/export.hpp"

namespace roofcast {  // NOLINT(modernize-concat-nested-namespaces): for C++17
inline namespace v1 {

// It never changes, is cheap to copy, may be shared between threads, and means the same in any working
// folder. It holds its own text; the files that it names are read each time that it is used.
class ROOFCAST_EXPORT Scenario {
 public:
  // A copy with another value: "cluster.nodes=16", as after --set.
  [[nodiscard]] Scenario replace(std::string_view setting) const;
  [[nodiscard]] Scenario replace(std::string_view key, std::string_view yaml) const;
  [[nodiscard]] Scenario replace(std::string_view key, double number) const;
  // A template, or text would convert to bool.
  // NOLINTNEXTLINE(modernize-use-constraints,modernize-avoid-c-arrays): for C++17
  template <class Flag, std::enable_if_t<std::is_same_v<Flag, bool>, int> = 0>
  [[nodiscard]] Scenario replace(std::string_view key, Flag flag) const {
    return replace(key, std::string_view(flag ? "true" : "false"));
  }

  // Reads every key and file without simulating, and returns the warnings.
  std::vector<std::string> check() const;

  // With its base scenarios and its changes merged in. Paths are absolute, or as from `folder`.
  std::string to_yaml(const std::filesystem::path& folder = {}) const;

 private:
  friend struct Access;
  struct Data;
  explicit Scenario(std::shared_ptr<const Data> data);
  std::shared_ptr<const Data> data_;
};

// From YAML or JSON. Its keys are checked when it is used, so `replace` may complete it. Relative paths start
// at the file's folder; in text, at `folder` or else at the working folder of the moment.
ROOFCAST_EXPORT Scenario load(const std::filesystem::path& file);
ROOFCAST_EXPORT Scenario load_text(std::string_view text, const std::filesystem::path& folder = {});

}  // namespace v1
}  // namespace roofcast

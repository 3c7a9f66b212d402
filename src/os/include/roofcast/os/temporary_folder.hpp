// A private folder under TMPDIR, removed with all that is in it when this ends or a signal ends the process.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "roofcast/os/ending.hpp"

namespace roofcast::os {

// Make what goes into it under an Uninterrupted, or with `write`. Its functions throw std::system_error.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const std::string& prefix);

  const std::filesystem::path& path() const { return path_; }

  // Makes the folders on the way to `name`. Returns the file's path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view contents) const;

 private:
  std::filesystem::path path_;
  std::optional<Cleanup> removal_;
};

}  // namespace roofcast::os

// A file to be written: whole, or not at all.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <system_error>

#include "roofcast/os/descriptor.hpp"

namespace roofcast::os {

class OutputFile {
 public:
  // Throws InputError at once where the file could not be written, so that no long run is wasted.
  explicit OutputFile(std::filesystem::path name);

  // As it was given.
  const std::filesystem::path& name() const { return name_; }
  // With links followed: a link stays, and what it points to is replaced.
  const std::filesystem::path& path() const { return path_; }

  // A device, a pipe or a name such as /dev/stdout. It cannot be replaced, only written to.
  bool is_stream() const { return is_stream_; }
  Descriptor open_stream() const;

  // Opens `draft`, which is to take this file's place, with this file's owner and permissions.
  Descriptor open_draft(const std::filesystem::path& draft, int flags) const;

  // A Replacement of this file alone.
  void write(std::string contents) const;

  // Throws std::system_error, with the file's name, if there is an error.
  void check(std::error_code error) const;

 private:
  std::filesystem::path name_;
  std::filesystem::path path_;
  std::optional<int> inherited_;  // the descriptor that the name stands for
  bool is_stream_ = false;
};

// Whether they exist yet or not.
bool name_one_file(const std::filesystem::path& one, const std::filesystem::path& other);

}  // namespace roofcast::os

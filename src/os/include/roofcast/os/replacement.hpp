// Files that are replaced together: after an error or a signal, either all are new or all are as they were.
#pragma once

#include <filesystem>
#include <list>
#include <string>
#include <utility>
#include <vector>

#include "roofcast/os/ending.hpp"
#include "roofcast/os/output_file.hpp"

namespace roofcast::os {

// Without a commit it changes nothing and leaves nothing behind. Its functions throw std::system_error.
class Replacement {
 public:
  // Writes a hidden draft beside the file, down to the disk.
  void add(const OutputFile& file, std::string contents);
  // For a draft that the caller has written, and that stays if there is no commit.
  void adopt(const OutputFile& file, std::filesystem::path draft);

  // Writes to the streams, which cannot be taken back, and then renames each draft over its file.
  void commit();

 private:
  struct Change {
    OutputFile file;
    std::filesystem::path draft;
  };

  std::filesystem::path scratch_name(const OutputFile& beside, const Uninterrupted& uninterrupted);
  void rename_all();

  std::vector<Change> changes_;
  std::vector<std::pair<OutputFile, std::string>> streams_;
  std::list<Cleanup> scratch_;
};

}  // namespace roofcast::os

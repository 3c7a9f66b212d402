#include "roofcast/os/replacement.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <random>

namespace roofcast::os {
namespace {

// What a file was before its rename.
struct Earlier {
  std::filesystem::path path;
  std::filesystem::path kept;  // a second name for it
  bool existed = false;

  void restore() const {
    if (existed)
      std::rename(kept.c_str(), path.c_str());
    else
      unlink(path.c_str());
  }
};

// So that the new name outlasts a power cut. The file is in place by now, so a failure is not reported.
void sync_folder_of(const std::filesystem::path& file) {
  const Descriptor folder(open(file.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder.is_open()) fsync(folder.number());
}

}  // namespace

// At random, since the tasks of a job array share a folder, and in containers also a process id.
std::filesystem::path Replacement::scratch_name(const OutputFile& beside,
                                                const Uninterrupted& uninterrupted) {
  std::random_device random;
  std::filesystem::path name =
      beside.path().parent_path() / fmt::format(".roofcast-{:08x}{:08x}.tmp", random(), random());
  scratch_.emplace_back(uninterrupted, [name] { unlink(name.c_str()); });
  return name;
}

void Replacement::add(const OutputFile& file, std::string contents) {
  if (file.is_stream()) {
    streams_.emplace_back(file, std::move(contents));
    return;
  }
  std::filesystem::path name;
  Descriptor draft;
  {
    const Uninterrupted uninterrupted;
    name = scratch_name(file, uninterrupted);
    draft = file.open_draft(name, O_EXCL);
  }
  file.check(write_all(draft.number(), contents));
  file.check(make_durable(draft.number()));
  adopt(file, std::move(name));
}

void Replacement::adopt(const OutputFile& file, std::filesystem::path draft) {
  changes_.push_back({file, std::move(draft)});
}

void Replacement::commit() {
  for (const auto& [file, contents] : std::exchange(streams_, {}))
    file.check(write_all(file.open_stream().number(), contents));
  if (changes_.empty()) return;
  rename_all();
  scratch_.clear();
  for (const Change& change : std::exchange(changes_, {})) sync_folder_of(change.file.path());
}

// A rename can still fail, as over another user's file in /tmp. The earlier ones are then taken back, where
// the file system has hard links.
void Replacement::rename_all() {
  const Uninterrupted uninterrupted;
  std::vector<Earlier> replaced;
  for (const auto& [file, draft] : changes_) {
    Earlier earlier{.path = file.path(), .kept = {}};
    if (&file != &changes_.back().file) {
      earlier.kept = scratch_name(file, uninterrupted);
      earlier.existed = link(earlier.path.c_str(), earlier.kept.c_str()) == 0 || errno != ENOENT;
    }
    if (std::rename(draft.c_str(), file.path().c_str()) != 0) {
      const std::error_code error = last_error();
      for (const Earlier& each : replaced) each.restore();
      file.check(error);
    }
    replaced.push_back(std::move(earlier));
  }
}

}  // namespace roofcast::os

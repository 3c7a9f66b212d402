#include "roofcast/os/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <memory>
#include <utility>

#include "roofcast/os/replacement.hpp"
#include "roofcast/spec/error.hpp"

namespace roofcast::os {
namespace {

namespace fs = std::filesystem;

// /dev/stdout and /dev/fd/3 lead here. The file behind one is open already, perhaps for appending.
std::optional<int> descriptor_named(const fs::path& path) {
  std::error_code error;
  const std::string name = path.filename().string();
  int number = 0;
  const auto [end, failure] = std::from_chars(name.data(), name.data() + name.size(), number);
  if (failure != std::errc() || end != name.data() + name.size()) return std::nullopt;
  return fs::equivalent(path.parent_path(), "/dev/fd", error) ? std::optional(number) : std::nullopt;
}

// Unlike fs::weakly_canonical, it also follows a link to a file that is not there yet.
fs::path behind_links(const fs::path& name) {
  constexpr int most_links = 40;
  std::error_code error;
  fs::path path = fs::absolute(name, error);
  for (int links = 0; links < most_links; ++links) {
    if (const fs::path folder = fs::canonical(path.parent_path(), error); !error)
      path = folder / path.filename();
    if (descriptor_named(path) || !fs::is_symlink(path, error)) break;
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

}  // namespace

OutputFile::OutputFile(fs::path name)
    : name_(std::move(name)), path_(behind_links(name_)), inherited_(descriptor_named(path_)) {
  const Origin origin{std::make_shared<const std::string>(name_.string())};
  std::error_code error;
  const fs::file_status status = fs::status(path_, error);
  if (fs::is_directory(status) || !name_.has_filename())
    throw InputError(origin, "it is a folder", "name a file inside it");
  if (!fs::status_known(status))
    throw InputError(origin, "it cannot be written: " + error.message(), "name another file");
  if (inherited_ && !fs::exists(status)) throw InputError(origin, "it is not open", "name another file");
  is_stream_ = inherited_ || (fs::exists(status) && !fs::is_regular_file(status));
  if (!inherited_ && fs::exists(status) && access(path_.c_str(), W_OK) != 0)
    throw InputError(origin, "it is read-only", "name another file");
  if (is_stream_) return;
  if (!fs::is_directory(path_.parent_path(), error))
    throw InputError(origin, "its folder does not exist", "make the folder first");
  if (access(path_.parent_path().c_str(), W_OK) != 0)
    throw InputError(origin, "its folder is read-only", "name a file in another folder");
}

Descriptor OutputFile::open_stream() const {
  Descriptor stream(inherited_ ? fcntl(*inherited_, F_DUPFD_CLOEXEC, 0)
                               : open(path_.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
  if (!stream.is_open()) check(last_error());
  return stream;
}

Descriptor OutputFile::open_draft(const fs::path& draft, int flags) const {
  constexpr mode_t as_umask_allows = 0666;
  constexpr mode_t owner_only = S_IRUSR | S_IWUSR;
  struct stat old{};
  const bool has_old = stat(path_.c_str(), &old) == 0;
  Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW | flags,
                       has_old ? owner_only : as_umask_allows));
  if (!file.is_open()) check(last_error());
  if (!has_old) return file;
  // Only root may keep another's ownership, and not every file system has permissions.
  if (fchown(file.number(), old.st_uid, old.st_gid) != 0) {
    [[maybe_unused]] const int failed = fchown(file.number(), static_cast<uid_t>(-1), old.st_gid);
  }
  fchmod(file.number(), old.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
  return file;
}

void OutputFile::write(std::string contents) const {
  Replacement replacement;
  replacement.add(*this, std::move(contents));
  replacement.commit();
}

void OutputFile::check(std::error_code error) const {
  if (error) throw std::system_error(error, fmt::format("{} could not be written", name_.string()));
}

bool name_one_file(const fs::path& one, const fs::path& other) {
  if (one.empty() || other.empty()) return false;
  std::error_code error;
  return fs::equivalent(one, other, error) || behind_links(one) == behind_links(other);
}

}  // namespace roofcast::os

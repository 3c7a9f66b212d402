#include "roofcast/os/temporary_folder.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

#include "roofcast/os/descriptor.hpp"

namespace roofcast::os {

TemporaryFolder::TemporaryFolder(const std::string& prefix) {
  const std::string failure = "cannot make a temporary folder (TMPDIR says where)";
  std::error_code error;
  const std::filesystem::path parent = std::filesystem::temp_directory_path(error);
  if (error) throw std::system_error(error, failure);
  std::string name = std::filesystem::absolute(parent / (prefix + "-XXXXXX")).string();
  const Uninterrupted uninterrupted;
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(last_error(), failure);
  path_ = name;
  removal_.emplace(uninterrupted, [this] {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  });
}

std::filesystem::path TemporaryFolder::write(const std::filesystem::path& name,
                                             std::string_view contents) const {
  std::filesystem::path path = path_ / name;
  const Uninterrupted uninterrupted;
  std::filesystem::create_directories(path.parent_path());
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (const std::error_code error = file.is_open() ? write_all(file.number(), contents) : last_error())
    throw std::system_error(error, path.string() + " could not be written");
  return path;
}

}  // namespace roofcast::os

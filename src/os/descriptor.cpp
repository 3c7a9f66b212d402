#include "roofcast/os/descriptor.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>

namespace roofcast::os {

Descriptor::~Descriptor() {
  if (is_open()) close(number_);
}

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    if (const ssize_t written = write(descriptor, bytes.data(), bytes.size()); written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {
      pollfd room{.fd = descriptor, .events = POLLOUT, .revents = 0};
      poll(&room, 1, -1);
    } else if (errno != EINTR) {
      return last_error();
    }
  }
  return {};
}

std::error_code make_durable(int descriptor) {
  // Pipes and some file systems have nothing to flush.
  if (fsync(descriptor) == 0 || errno == EINVAL || errno == ENOTSUP || errno == ENOSYS) return {};
  return last_error();
}

}  // namespace roofcast::os

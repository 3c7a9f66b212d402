// An open file, and writing to one with no byte lost in silence.
#pragma once

#include <string_view>
#include <system_error>
#include <utility>

namespace roofcast::os {

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int number() const { return number_; }
  bool is_open() const { return number_ >= 0; }

 private:
  int number_;
};

// From errno.
std::error_code last_error();

// Goes on after a signal or a short write, and waits for a pipe that is set not to block.
[[nodiscard]] std::error_code write_all(int descriptor, std::string_view bytes);

// To the disk. A network file system may tell only here that it is full.
[[nodiscard]] std::error_code make_durable(int descriptor);

}  // namespace roofcast::os

#include "roofcast/os/standard_streams.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "roofcast/os/descriptor.hpp"
#include "roofcast/os/ending.hpp"

namespace roofcast::os {

StandardStreams::StandardStreams()
    : out_writer_(STDOUT_FILENO), err_writer_(STDERR_FILENO), out_(&out_writer_), err_(&err_writer_) {
  // The next file to be opened would take a closed stream's number, and its text. A closed standard output
  // still fails to take the answer; a closed standard error is taken as a wish for silence.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDERR_FILENO ? O_WRONLY : O_RDONLY);
  out_.exceptions(std::ios::badbit);
}

bool StandardStreams::has_lost_messages() const {
  if (err_writer_.error() == EPIPE) end_by(SIGPIPE);
  return err_writer_.error() != 0;
}

std::streamsize StandardStreams::Writer::xsputn(const char* text, std::streamsize count) {
  const std::error_code error = write_all(descriptor_, {text, static_cast<std::size_t>(count)});
  if (error) error_ = error.value();
  if (!error || descriptor_ == STDERR_FILENO) return count;
  end_if_signalled();  // Ctrl-C ends the reader too
  if (error == std::errc::broken_pipe) end_by(SIGPIPE);
  throw std::system_error(error, "standard output could not be written");
}

StandardStreams::Writer::int_type StandardStreams::Writer::overflow(int_type character) {
  const char byte = traits_type::to_char_type(character);
  if (character != traits_type::eof()) xsputn(&byte, 1);
  return traits_type::not_eof(character);
}

}  // namespace roofcast::os

// Standard output and standard error, as streams that know why a write failed.
#pragma once

#include <atomic>
#include <ostream>
#include <streambuf>

namespace roofcast::os {

// Make it before any file is opened. Nothing is buffered.
class StandardStreams {
 public:
  StandardStreams();

  // A closed pipe ends the process by SIGPIPE, as `| head` expects. Other failures throw std::system_error.
  std::ostream& out() { return out_; }
  // It never fails, so that a message that is lost costs no result.
  std::ostream& err() { return err_; }

  // Ends the process by SIGPIPE where that is why.
  bool has_lost_messages() const;

 private:
  class Writer : public std::streambuf {
   public:
    explicit Writer(int descriptor) : descriptor_(descriptor) {}
    int error() const { return error_; }

   protected:
    std::streamsize xsputn(const char* text, std::streamsize count) override;
    int_type overflow(int_type character) override;

   private:
    int descriptor_;
    std::atomic<int> error_ = 0;
  };

  Writer out_writer_;
  Writer err_writer_;
  std::ostream out_;
  std::ostream err_;
};

}  // namespace roofcast::os

#include "piped_input.hpp"

#include <system_error>

#include "roofcast/formats/recording_files.hpp"
#include "roofcast/formats/text_file.hpp"
#include "roofcast/os/temporary_folder.hpp"

namespace roofcast::cli {

std::optional<Recording> PipedInput::recording() const {
  std::optional<os::TemporaryFolder> folder;
  std::filesystem::path copy;
  try {
    copy = folder.emplace("roofcast-input").write(standard_input, bytes_);
  } catch (const std::system_error&) {
    return std::nullopt;  // all else can still be read, and a trace is told to come as a file
  }
  if (!formats::is_recording(copy)) return std::nullopt;
  try {
    return formats::read_recording(copy);
  } catch (const InputError& error) {
    const std::string_view message = error.what();
    const std::string lead = folder->path().string() + '/';
    throw InputError({}, std::string(message.substr(message.starts_with(lead) ? lead.size() : 0)));
  }
}

std::string PipedInput::text() const {
  return formats::decode_text(bytes_, formats::origin_of(standard_input));
}

}  // namespace roofcast::cli

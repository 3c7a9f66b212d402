// The files that one command writes. It claims each before its work, and commits them all before it prints,
// so that they do not depend on who reads standard output. See docs/results.md.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "command.hpp"
#include "roofcast/os/replacement.hpp"

namespace roofcast::cli {

using Paths = std::vector<std::filesystem::path>;

// An option that names a file to write.
struct OutputOption {
  std::string_view name;
  std::string_view example;  // of a file's name
  std::string_view endings;  // those of inputs that it may have too, as in ".yaml .yml"
};

inline constexpr OutputOption html_option{"--html", "report.html", ""};
inline constexpr OutputOption csv_option{"--csv", "results.csv", ".csv"};
inline constexpr OutputOption cluster_option{"--cluster-out", "cluster.yaml", ".yaml .yml .json"};

void declare_html(Options& options, std::string& into);

class Outputs : public os::Replacement {
 public:
  // Files that the command reads, as arguments name them: `-` is standard input.
  void protect(std::span<const std::filesystem::path> inputs);
  void protect(std::span<const std::string> inputs) { protect(Paths(inputs.begin(), inputs.end())); }

  // Empty where `path` is. Throws InputError where it cannot be written, or would replace another output or
  // an input that has been protected.
  std::optional<os::OutputFile> claim(const OutputOption& option, const std::string& path);

 private:
  struct Claim {
    std::string_view option;
    std::filesystem::path path;
  };

  std::optional<std::string> clash_of(const OutputOption& option, const os::OutputFile& file) const;

  Paths inputs_;
  std::vector<Claim> claims_;
};

}  // namespace roofcast::cli

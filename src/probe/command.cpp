#include "command.hpp"

#include <algorithm>
#include <csignal>
#include <iostream>
#include <sstream>

namespace roofcast::probe {
namespace {

enum Status : std::uint8_t { done = 0, failed = 1, bad_usage = 2, no_gpu = 3, stopped = 130 };

std::string usage_of(const Program& program) {
  return program.purpose + "\n\nUsage: " + program.name + " --out FILE [OPTIONS]\n\n" +
         "  --out FILE        The report, for `roofcast calibrate`; it is saved after each measurement\n"
         "  --quick           Fewer shapes and samples\n"
         "  --storage FOLDER  Measure this folder's disk too; nothing is left there\n"
         "  --only KIND,...   Only these kinds of measurement, as memory,gemm\n"
         "  --seconds N       The time to aim for\n" +
         (program.takes_threads ? "  --threads N       Default: one for each core that this process may use\n"
                                : "\nCUDA_VISIBLE_DEVICES chooses the GPUs.\n");
}

template <typename Number>
Number positive(const std::string& option, const std::string& text) {
  std::istringstream stream(text);
  Number value{};
  if (!(stream >> value) || !stream.eof() || value <= 0)
    throw ProbeError(option + " needs a " + (std::is_integral_v<Number> ? "whole " : "") +
                     "number above 0, not '" + text + "'");
  return value;
}

Options parse(const Program& program, const std::vector<std::string>& arguments) {
  Options options;
  for (auto argument = arguments.begin(); argument != arguments.end(); ++argument) {
    const std::size_t equals = argument->find('=');
    const std::string name = argument->substr(0, equals);
    const auto value = [&] {
      std::string text;
      if (equals != std::string::npos)
        text = argument->substr(equals + 1);
      else if (argument + 1 != arguments.end() && argument[1].rfind("--", 0) != 0)
        text = *++argument;
      if (text.empty()) throw ProbeError(name + " needs a value");
      return text;
    };
    if (*argument == "--quick") {
      options.quick = true;
    } else if (name == "--out") {
      options.out = value();
    } else if (name == "--storage") {
      options.storage = value();
    } else if (name == "--seconds") {
      options.seconds = positive<double>(name, value());
    } else if (name == "--threads" && program.takes_threads) {
      options.threads = positive<int>(name, value());
    } else if (name == "--only") {
      std::istringstream kinds(value());
      for (std::string kind; std::getline(kinds, kind, ',');) options.only.push_back(kind);
    } else {
      throw ProbeError("unknown argument '" + *argument + "'; --help lists them");
    }
  }
  if (options.out.empty()) throw ProbeError("name the report, as in --out probe.json");
  return options;
}

Status conclude(const Report& report, std::ostream& errors) {
  if (!report.complete()) errors << "Interrupted. ";
  if (report.measurements() == 0)
    errors << "Nothing was measured, so nothing was saved.\n";
  else
    errors << "Saved " << report.measurements() << " measurements in " << report.saved_as().string() << ".\n";
  if (report.failures() > 0) errors << "error: " << report.failures() << " failed; see the lines above\n";
  if (!report.complete()) return stopped;
  return report.failures() > 0 || report.measurements() == 0 ? failed : done;
}

volatile std::sig_atomic_t signalled = 0;

// A second signal ends the program at once, for when a call hangs.
void on_signal(int number) {
  if (signalled != 0) end_between_saves(number);
  signalled = number;
}

}  // namespace

int run_command(const Program& program, const std::vector<std::string>& arguments, std::ostream& out,
                std::ostream& errors, const std::function<bool()>& interrupted) {
  if (std::any_of(arguments.begin(), arguments.end(),
                  [](const std::string& word) { return word == "--help" || word == "-h"; })) {
    out << usage_of(program);
    return done;
  }
  const auto refuse = [&](const std::exception& error, Status status) {
    errors << "error: " << error.what() << '\n';
    return status;
  };
  try {
    Options options = parse(program, arguments);
    options.progress = [&](const std::string& line) { errors << line << '\n'; };
    options.interrupted = interrupted;
    return conclude(program.run(options), errors);
  } catch (const NoGpu& error) {
    return refuse(error, no_gpu);
  } catch (const ProbeError& error) {
    return refuse(error, bad_usage);
  } catch (const std::exception& error) {
    return refuse(error, failed);
  }
}

int run_main(const Program& program, int count, char** arguments) {
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, on_signal);
  if (std::signal(SIGHUP, on_signal) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // under nohup
  // A closed pipe must not cost the measurements, nor a file-size limit leave a draft behind.
  for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, SIG_IGN);
  const int status = run_command(program, {arguments + 1, arguments + count}, std::cout, std::cerr,
                                 [] { return signalled != 0; });
  constexpr int shells_offset = 128;
  if (status == stopped) return shells_offset + signalled;
  return status == done && !(std::cout.flush() && std::cerr) ? failed : status;
}

}  // namespace roofcast::probe

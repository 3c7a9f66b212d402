#include "roofcast/cli/program.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <array>
#include <ostream>

#include "command.hpp"
#include "roofcast/formats/spelling.hpp"

namespace roofcast::cli {
namespace {

constexpr std::array commands{run_command,       explain_command,  compare_command, sweep_command,
                              merge_command,     plan_command,     inspect_command, catalog_command,
                              calibrate_command, validate_command, lab_command,     fit_command};

constexpr std::string_view footer = R"(Start with:
  roofcast run scenario.yaml     predict it
  roofcast explain scenario.yaml see what to change first
  roofcast catalog               see the accelerators, machines and models to name in it
  roofcast COMMAND --help        see a command's options

Exit status: 0 answered, 1 a fault of roofcast or of the machine, 2 bad input,
3 the workload cannot run there or no plan meets the target, 4 an `expect` check failed.)";

void check_command(const CLI::App& app, const std::string& word) {
  std::vector<std::string_view> names;
  for (const CLI::App* command : app.get_subcommands({})) names.emplace_back(command->get_name());
  if (word.starts_with('-') || std::ranges::find(names, word) != names.end()) return;
  const bool is_file = word.ends_with(".yaml") || word.ends_with(".yml");
  throw InputError(
      {}, "there is no command " + formats::in_quotes(word),
      is_file ? fmt::format("try 'roofcast run {}'", word) : formats::suggest(word, names, "commands"));
}

Status dispatch(std::span<const std::string> arguments, const Console& console) {
  CLI::App app(
      "roofcast predicts how fast an AI workload runs on a cluster, whether it fits, and what limits it.\n",
      "roofcast");
  app.set_version_flag("--version", "roofcast " ROOFCAST_VERSION);
  app.require_subcommand(0, 1);
  std::vector<std::pair<const CLI::App*, Action>> actions;
  for (const auto command : commands) {
    CLI::App* subcommand = app.add_subcommand();
    actions.emplace_back(subcommand, command(Options(*subcommand)));
  }
  app.footer(std::string(footer));

  if (!arguments.empty()) check_command(app, arguments[0]);
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::Success& request) {
    app.exit(request, console.out, console.err);
    return Status::answered;
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    throw InputError(
        {}, error.what(),
        fmt::format("see 'roofcast {}--help'", chosen.empty() ? "" : chosen[0]->get_name() + ' '));
  }
  for (const auto& [subcommand, action] : actions)
    if (subcommand->parsed()) return action(console);
  console.err << app.help();
  return Status::bad_input;
}

Status guarded(std::span<const std::string> arguments, const Console& console) {
  try {
    const Status status = dispatch(arguments, console);
    if (!console.out.flush()) throw std::runtime_error("the output could not be written");
    return status;
  } catch (const InputError& error) {
    console.tell("error", report::Tone::alarm, error.what());
    return Status::bad_input;
  } catch (const std::bad_alloc&) {
    console.tell("fault", report::Tone::alarm, "this machine ran out of memory");
  } catch (const std::exception& error) {
    console.tell("fault", report::Tone::alarm, error.what());
  }
  return Status::fault;
}

}  // namespace

void Options::describe(const std::string& name, const std::string& purpose, const std::string& examples) {
  app_.name(name)->description(purpose)->group("Commands");
  if (!examples.empty()) app_.footer("Examples:\n" + examples);
}

void Options::argument(const std::string& name, std::string& into, const std::string& help, bool required) {
  app_.add_option(name, into, help)->required(required)->type_name("");
}

void Options::arguments(const std::string& name, std::vector<std::string>& into, const std::string& help) {
  app_.add_option(name, into, help)->type_name("");
}

void Options::flag(const std::string& name, bool& into, const std::string& help) {
  app_.add_flag(name, into, help);
}

void Options::option(const std::string& name, const std::string& value, std::string& into,
                     const std::string& help) {
  app_.add_option(name, into, help)->type_name(value)->check([](const std::string& text) {
    return std::string(text.empty() ? "it has no value" : "");
  });
}

void Options::repeated(const std::string& name, const std::string& value, std::vector<std::string>& into,
                       const std::string& help) {
  app_.add_option(name, into, help)->type_name(value)->allow_extra_args(false);
}

int run(std::span<const std::string> arguments, std::istream& in, std::ostream& out, std::ostream& err,
        const Terminal& terminal) {
  return static_cast<int>(guarded(arguments, {in, out, err, terminal}));
}

}  // namespace roofcast::cli

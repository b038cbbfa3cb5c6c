#include "app/arguments.hpp"

#include <CLI/CLI.hpp>

#include "app/commands.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "io/keys/suggestion.hpp"
#include "io/text/number.hpp"
#include "parallel/backend.hpp"

namespace kaname::app {
namespace {

/// Empty for a number in the range. CLI::Range would let NaN pass.
std::string complaint_of(const std::string& word, const Range& range) {
  const std::optional<double> number = text::parse<double>(word);
  if (number >= range.least && number <= range.most) return "";
  return fmt::format("\"{}\" is not a number from {} to {}", word, range.least, range.most);
}

template <class Target>
void add_option(CLI::App& parser, const Option& option, Target& target) {
  if constexpr (std::is_same_v<Target, bool>) {
    parser.add_flag(option.name, target, option.help);
  } else {
    // A named list takes one value each time, so that it cannot swallow the case that follows it.
    const bool takes_many =
        std::is_same_v<Target, std::vector<std::string>> && !option.name.starts_with("--");
    CLI::Option& added = *parser.add_option(option.name, target, option.help);
    added.type_name(option.placeholder)->required(option.required)->allow_extra_args(takes_many);
    if (option.placeholder == "LIST")
      added.delimiter(',')->transform([](const std::string& word) { return std::string(trimmed(word)); });
    if (const auto* words = std::get_if<Words>(&option.allowed))
      added.check(CLI::IsMember(std::vector<std::string>(words->begin(), words->end())).description(""));
    if (const auto* range = std::get_if<Range>(&option.allowed))
      added.check([limits = *range](const std::string& word) { return complaint_of(word, limits); });
  }
}

void add_command(CLI::App& program, const Usage& usage) {
  CLI::App& parser = *program.add_subcommand(usage.name, usage.summary);
  parser.footer("Example:\n  " + usage.example);
  for (const Option& option : usage.options) {
    std::visit([&](auto* target) { add_option(parser, option, *target); }, option.target);
  }
}

}  // namespace

std::unique_ptr<Command> parse_arguments(int argc, const char* const* argv) {
  CLI::App program("Simulates how ground, tunnels and buildings shake together in an earthquake.", "kaname");
  program.set_version_flag("--version",
                           fmt::format("kaname {} ({})", KANAME_VERSION, parallel::describe_backend()));
  program.footer("Example:\n  kaname init site.toml && mpirun -n 2 kaname run site.toml");
  program.require_subcommand(0, 1);
  std::map<std::string, std::unique_ptr<Command>> commands;
  for (const auto make : command_makers) {
    std::unique_ptr<Command> command = make();
    const Usage usage = command->usage();
    add_command(program, usage);
    commands[usage.name] = std::move(command);
  }

  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    program.exit(request, text);
    say(text.str());
    return nullptr;
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> given = program.get_subcommands();
    if (given.empty() && argc > 1 && argv[1][0] != '-') {
      std::vector<std::string_view> names;
      names.reserve(commands.size());
      for (const auto& entry : commands) names.emplace_back(entry.first);
      throw InputError("'{}' is not a command.{} See kaname --help.", argv[1],
                       keys::suggestion(argv[1], names));
    }
    throw InputError("{}. See kaname {}--help.", error.what(),
                     given.empty() ? "" : given[0]->get_name() + " ");
  }
  if (program.get_subcommands().empty()) throw InputError("a command is needed. See kaname --help.");
  return std::move(commands[program.get_subcommands()[0]->get_name()]);
}

}  // namespace kaname::app

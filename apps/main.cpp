// The troupe command: reads the command line, runs one subcommand and turns its end into an exit
// code.

#include "common/command.hpp"
#include "common/console.hpp"
#include "common/output.hpp"

#include <troupe/errors.hpp>
#include <troupe/nodes.hpp>
#include <troupe/version.hpp>

#include <CLI/CLI.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <sstream>

namespace troupe::app {

namespace {

/// Declares flags to CLI11.
class parser_flags final : public flags {
public:
  explicit parser_flags(CLI::App& parser) : parser_{parser} {}

  void toggle(const std::string& names, const std::string& help, bool& target) override {
    parser_.add_flag_callback(names, [&target] { target = true; }, help);
  }

  void custom(const flag& about, std::function<void(const std::string&)> take) override {
    add(about, [names = about.names, take = std::move(take)](const CLI::results_t& values) {
      try {
        take(values.back());
      } catch (const usage_error& error) {
        throw CLI::ValidationError{names.substr(names.rfind(',') + 1), error.what()};
      }
      return true;
    })->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  }

  void list(const flag& about, std::vector<std::string>& target) override {
    auto* option = add(about, [&target](const CLI::results_t& values) {
      target = values;
      return true;
    });
    if (option->nonpositional()) {
      option->delimiter(',')->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    } else {
      option->expected(1, -1)->allow_extra_args();
    }
  }

private:
  CLI::Option* add(const flag& about, CLI::callback_t take) {
    return parser_.add_option(about.names, std::move(take), about.help)
        ->type_name(about.value)
        ->required(about.required);
  }

  CLI::App& parser_;
};

std::string footer(std::string_view examples) {
  std::string text = "Examples:";
  std::istringstream lines{std::string{examples}};
  for (std::string line; std::getline(lines, line);) {
    text += "\n  " + line;
  }
  return text;
}

/// Adds the subcommand that `help` describes, below its group if it has one.
CLI::App& add_subcommand(CLI::App& root, const about& help) {
  const auto space = help.name.find(' ');
  auto* parent = space == std::string_view::npos
                     ? &root
                     : root.get_subcommand(std::string{help.name.substr(0, space)});
  return *parent
              ->add_subcommand(std::string{help.name.substr(space + 1)}, std::string{help.summary})
              ->footer(footer(help.examples));
}

exit_code print(std::string_view text) {
  output out;
  out.write(text);
  out.finish();
  return exit_code::success;
}

exit_code parse_and_run(int argc, char** argv) {
  CLI::App root{"Fans work out over cores or machines.", "troupe"};
  root.set_version_flag("--version", std::string{"troupe "} + version());
  root.footer(footer("troupe gen brc --rows 10M | troupe brc -\ntroupe brc --help"));
  root.require_subcommand(0, 1);

  auto& all = listings();
  std::ranges::sort(all, {}, [](const listing& each) { return each.help.name; });
  std::vector<std::pair<CLI::App*, std::unique_ptr<command>>> commands;
  for (const auto& each : all) {
    auto& parser = add_subcommand(root, each.help);
    if (each.make != nullptr) {
      parser_flags declared{parser};
      commands.emplace_back(&parser, each.make()).second->declare(declared);
    }
  }

  try {
    root.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    root.exit(request, text);
    return print(text.str());
  } catch (const CLI::ParseError& error) {
    throw usage_error{std::string{error.what()} + " (see --help)"};
  }
  for (const auto& [parser, chosen] : commands) {
    if (parser->parsed()) {
      return chosen->run();
    }
  }
  print_to_stderr(root.help());
  return exit_code::usage;
}

/// Keeps files from taking the place of a closed standard stream. Using that stream still fails.
void hold_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) {
      open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
  }
}

exit_code run(int argc, char** argv) {
  hold_standard_streams();
  // Both become errors of the write that caused them.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return parse_and_run(argc, argv);
  } catch (const closed_pipe&) {
    return exit_code::success;
  } catch (const cancelled&) {
    return exit_code::interrupted;
  } catch (const usage_error& error) {
    say(error.what());
    return exit_code::usage;
  } catch (const std::bad_alloc&) {
    say("out of memory");
  } catch (const std::exception& error) {
    say(error.what());
  }
  return exit_code::failure;
}

} // namespace

} // namespace troupe::app

int main(int argc, char** argv) {
  troupe::serve_if_node(argc, argv);
  return static_cast<int>(troupe::app::run(argc, argv));
}

#pragma once

#include "common/flags.hpp"

#include <memory>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace troupe::app {

/// How the process ends.
enum class exit_code { success = 0, failure = 1, usage = 2, incomplete = 3, interrupted = 130 };

/// The command line asks for something impossible. Ends the process with `exit_code::usage`.
class usage_error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// One subcommand of `troupe`. It is constructed whichever subcommand runs, so work belongs in
/// `run`.
class command {
public:
  virtual ~command() = default;

  /// Binds the command's flags to its members.
  virtual void declare(flags& to) = 0;

  /// Does the job. An exception is printed as `troupe: what()` and fails the process.
  virtual exit_code run() = 0;
};

/// What `--help` says of a subcommand.
struct about {
  /// "brc", or "gen brc" for one that stands below another.
  std::string_view name;
  std::string_view summary;
  /// Whole command lines, one a line.
  std::string_view examples;
};

/// A subcommand and the means to make it.
struct listing {
  about help;
  /// Null for a name that only groups others.
  std::unique_ptr<command> (*make)() = nullptr;
};

/// Every subcommand that is linked in, in no set order.
std::vector<listing>& listings();

/// A constant of this type at namespace scope adds `Command` to the program.
template <class Command>
struct registration {
  explicit registration(about help) {
    listings().push_back(
        {help, []() -> std::unique_ptr<command> { return std::make_unique<Command>(); }});
  }
};

} // namespace troupe::app

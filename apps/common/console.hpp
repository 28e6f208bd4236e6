#pragma once

// Standard error: messages, and a status line that stays below them. Any thread may call these.

#include <functional>
#include <string_view>

namespace troupe::app {

/// Prints `troupe: message` and a line end. Nothing in `message` can act on a terminal.
void say(std::string_view message);

/// Prints `text`, which is the program's own, as it is.
void print_to_stderr(std::string_view text);

/// Replaces the status line, cut to the terminal's width. Empty text removes it.
void show_status(std::string_view text);

/// Runs `print`, which writes whole lines to the terminal, with the status line out of the way.
void above_status(const std::function<void()>& print);

/// Whether `descriptor` is a terminal that understands escape sequences.
[[nodiscard]] bool is_capable_terminal(int descriptor);

} // namespace troupe::app

#pragma once

// Rows as lines of a file.

#include <troupe/detail/keyed/hash.hpp>

#include <span>
#include <stop_token>
#include <vector>

namespace troupe::detail {

void append_number(std::vector<char>& text, long long number);
void append_number(std::vector<char>& text, unsigned long long number);
void append_number(std::vector<char>& text, float number);
void append_number(std::vector<char>& text, double number);
void append_number(std::vector<char>& text, long double number);

/// Writes text, a number, or a pair or tuple of them with tabs between.
struct line_writer {
  using result = char;

  template <class Row>
  static void write(std::vector<char>& text, const Row& row) {
    append(text, row);
    text.push_back('\n');
  }

  template <class Field>
  static void append(std::vector<char>& text, const Field& field) {
    if constexpr (std::convertible_to<const Field&, std::string_view>) {
      const std::string_view bytes = field;
      text.insert(text.end(), bytes.begin(), bytes.end());
    } else if constexpr (std::same_as<Field, char>) {
      text.push_back(field);
    } else if constexpr (std::floating_point<Field>) {
      append_number(text, field);
    } else if constexpr (std::integral<Field>) {
      using widest = std::conditional_t<std::is_signed_v<Field>, long long, unsigned long long>;
      append_number(text, widest{field});
    } else {
      static_assert(is_tuple<Field>,
                    "write_lines takes text, numbers, and pairs and tuples of them");
      std::apply(
          [&](const auto& first, const auto&... rest) {
            append(text, first);
            ((text.push_back('\t'), append(text, rest)), ...);
          },
          field);
    }
  }
};

/// A file that gets its name only when it is complete. A device or a pipe is written directly.
/// Failures throw `std::system_error`.
class whole_file {
public:
  explicit whole_file(std::string path);
  whole_file(const whole_file&) = delete;
  /// Leaves nothing behind, unless the file was committed.
  ~whole_file();

  /// Waits until a named pipe has a reader, or `stop` fires. Call it before `write`.
  void await_reader(const std::stop_token& stop);
  /// Returns false if `stop` fires while a pipe is full.
  bool write(std::span<const char> text, const std::stop_token& stop);
  void commit();

private:
  bool flush(const std::stop_token& stop);
  void create_draft();
  void check(bool succeeded) const;

  std::string path_;
  /// Where the finished file goes, past any symbolic link. Empty for a device or a pipe.
  std::string target_;
  /// The name of the unfinished file, if it has one.
  std::string draft_;
  std::string buffer_;
  int descriptor_ = -1;
};

} // namespace troupe::detail

#include "whois/report.hpp"

#include "common/console.hpp"
#include "common/text.hpp"

#include <fmt/format.h>

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace troupe::app::whois {

namespace {

using cells = std::array<std::string_view, 7>;

constexpr cells columns{"word",      "domain",  "verdict", "registrant",
                        "registrar", "expires", "reason"};

cells cells_of(std::string_view word, std::string_view domain, const finding& found) {
  return {word,          domain,      name_of(found.status), found.registrant, found.registrar,
          found.expires, found.reason};
}

std::string csv_row(const cells& row) {
  std::string line;
  for (const auto cell : row) {
    append_csv(line, cell);
    line += ',';
  }
  line.back() = '\n';
  return line;
}

/// With no line end, and nothing that acts on a terminal.
std::string text_row(std::string_view word, std::string_view domain, const finding& found) {
  auto line = fmt::format("{:<27} {:<10}", domain, name_of(found.status));
  const auto add = [&](std::string_view label, std::string_view detail) {
    if (!detail.empty()) {
      line.append("  ").append(label).append(detail);
    }
  };
  if (word != domain && word != domain.substr(0, domain.find('.'))) {
    add("", word);
  }
  add("", found.registrant.empty() ? found.registrar : found.registrant);
  add("expires ", found.expires);
  add("", found.reason);
  line.resize(line.find_last_not_of(' ') + 1);
  return terminal_text(line);
}

bool wants_colours() {
  const char* refusal = std::getenv("NO_COLOR");
  return is_capable_terminal(STDOUT_FILENO) && (refusal == nullptr || *refusal == '\0');
}

} // namespace

std::string json_row(std::optional<std::string_view> word, std::string_view domain,
                     const finding& found) {
  const auto row = cells_of(word.value_or(""), domain, found);
  std::string line = "{";
  for (std::size_t i = word ? 0 : 1; i < row.size(); ++i) {
    append_json(line, columns.at(i));
    line += ':';
    append_json(line, row.at(i));
    line += i + 1 < row.size() ? "," : "}\n";
  }
  return line;
}

report::report(std::string_view format, std::vector<verdict> only)
    : layout_{format == "csv" ? layout::csv : (format == "jsonl" ? layout::jsonl : layout::text)},
      only_{std::move(only)}, colours_{wants_colours()} {
  if (layout_ == layout::csv) {
    out_.write(csv_row(columns));
  }
}

void report::add(std::string_view word, std::string_view domain, const finding& found) {
  ++counts_.at(static_cast<std::size_t>(found.status));
  if (!only_.empty() && std::ranges::count(only_, found.status) == 0) {
    return;
  }
  std::string line;
  if (layout_ == layout::jsonl) {
    line = json_row(word, domain, found);
  } else if (layout_ == layout::csv) {
    // The word, and the domain of an invalid one, may hold anything.
    line = csv_row(cells_of(terminal_text(word), terminal_text(domain), found));
  } else if (colours_ && found.status == verdict::available) {
    line = "\x1b[1;32m" + text_row(word, domain, found) + "\x1b[0m\n";
  } else {
    line = text_row(word, domain, found) + "\n";
  }
  out_.write(line);
}

std::string report::tally() const {
  std::string text;
  for (std::size_t i = 0; i < counts_.size(); ++i) {
    if (counts_.at(i) > 0 || static_cast<verdict>(i) == verdict::available) {
      text += fmt::format("{}{} {}", text.empty() ? "" : ", ", counts_.at(i), verdict_names.at(i));
    }
  }
  return text;
}

} // namespace troupe::app::whois

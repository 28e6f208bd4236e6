#include "whois/journal.hpp"

#include "common/text.hpp"
#include "whois/replies/prose.hpp"
#include "whois/report.hpp"

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <sys/file.h>
#include <sys/stat.h>

#include <array>
#include <system_error>

namespace troupe::app::whois {

namespace {

constexpr std::string_view header = R"({"journal":"troupe whois","version":1})";

} // namespace

journal::journal(std::string path)
    : path_{std::move(path)},
      file_{open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666)} {
  if (file_.get() < 0) {
    fail("open");
  }
  if (flock(file_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw std::runtime_error{path_ + " is in use by another troupe whois"};
  }
  const auto bytes = contents();
  // A last line with no end was cut short by a crash or a full disk.
  const auto whole = std::string_view{bytes}.substr(0, bytes.rfind('\n') + 1);
  const auto lines = lines_of(without_byte_order_mark(whole));
  if (lines.empty() ? !header.starts_with(bytes) : lines.front() != header) {
    throw std::runtime_error{path_ + " is no journal that this troupe whois can read, and is left "
                                     "as it is (give --resume a new file)"};
  }
  for (std::size_t i = 1; i < lines.size(); ++i) {
    read_entry(lines[i], i + 1);
  }
  if (ftruncate(file_.get(), std::ssize(whole)) != 0) {
    fail("write");
  }
  if (lines.empty()) {
    append(std::string{header} + "\n");
  }
}

const finding* journal::find(const std::string& domain) const {
  const auto found = known_.find(domain);
  return found == known_.end() || found->second.status == verdict::unknown ? nullptr
                                                                           : &found->second;
}

void journal::add(const std::string& domain, const finding& found) {
  append(json_row(std::nullopt, domain, found));
}

void journal::append(std::string_view text) {
  while (!text.empty()) {
    const auto size = write(file_.get(), text.data(), text.size());
    if (size < 0) {
      fail("write");
    }
    text.remove_prefix(static_cast<std::size_t>(size));
  }
}

/// Stops early in a file that does not start as a journal, which may be of any size.
std::string journal::contents() const {
  struct stat about{};
  if (fstat(file_.get(), &about) != 0 || !S_ISREG(about.st_mode)) {
    throw std::runtime_error{path_ + " cannot be a journal: it is no regular file"};
  }
  std::string bytes;
  std::array<char, 65536> buffer;
  while (const auto size = read(file_.get(), buffer.data(), buffer.size())) {
    if (size < 0) {
      fail("read");
    }
    bytes.append(buffer.data(), static_cast<std::size_t>(size));
    if (!without_byte_order_mark(bytes).starts_with(header)) {
      break;
    }
  }
  return bytes;
}

void journal::read_entry(std::string_view line, std::size_t number) {
  if (trimmed(line).empty()) {
    return;
  }
  const auto entry = nlohmann::json::parse(line, nullptr, /*allow_exceptions=*/false);
  const auto text = [&](const char* key) {
    const auto found = entry.find(key);
    return found != entry.end() && found->is_string() ? found->get<std::string>() : "";
  };
  const auto status = verdict_named(text("verdict"));
  if (!status || text("domain").empty()) {
    throw std::runtime_error{path_ + ":" + std::to_string(number) +
                             ": this entry is damaged (delete the line to ask again)"};
  }
  known_[text("domain")] = {*status, text("registrant"), text("registrar"), text("expires"),
                            text("reason")};
}

void journal::fail(const std::string& action) const {
  const int error = errno;
  throw std::system_error{error, std::generic_category(), "cannot " + action + " " + path_};
}

} // namespace troupe::app::whois

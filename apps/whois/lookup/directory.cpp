#include "whois/lookup/directory.hpp"

#include "whois/net/address.hpp"
#include "whois/net/http_client.hpp"
#include "whois/whole_file.hpp"

#include <troupe/errors.hpp>

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace troupe::app::whois {

namespace {

namespace fs = std::filesystem;

/// Empty if the user has no cache folder.
fs::path cache_file(const std::string& url) {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  const auto name = "troupe/rdap-" + std::to_string(std::hash<std::string>{}(url)) + ".json";
  if (cache != nullptr && *cache == '/') {
    return fs::path{cache} / name;
  }
  return home != nullptr ? fs::path{home} / ".cache" / name : fs::path{};
}

bootstrap cached(const fs::path& file) {
  std::string text;
  std::getline(std::ifstream{file}, text, '\0');
  return read_bootstrap(text);
}

bool is_fresh(const fs::path& file) {
  std::error_code missing;
  const auto written = fs::last_write_time(file, missing);
  const auto now = fs::file_time_type::clock::now();
  return !missing && written <= now && now - written < std::chrono::hours{24};
}

/// A cache that cannot be written costs only another download.
void keep(const fs::path& file, std::string_view text) {
  std::error_code ignored;
  fs::create_directories(file.parent_path(), ignored);
  const auto draft = file.string() + "." + std::to_string(getpid());
  if (std::ofstream{draft}.write(text.data(), std::ssize(text)).flush()) {
    fs::rename(draft, file, ignored);
  }
  fs::remove(draft, ignored);
}

/// Returns nothing, and sets `fault`, if the download fails.
bootstrap download(const std::string& url, const deadline& limit, std::string& fault) {
  const auto reply = http_client{}.get(url, chosen_by::directory, limit);
  if (!reply) {
    fault = reply.error().found.reason;
    return {};
  }
  auto servers = reply->status == 200 ? read_bootstrap(reply->body) : bootstrap{};
  if (servers.empty()) {
    fault = "HTTP " + std::to_string(reply->status) + " without a bootstrap";
  } else if (const auto file = cache_file(url); !file.empty()) {
    keep(file, reply->body);
  }
  return servers;
}

} // namespace

bootstrap load_bootstrap(const std::string& source, seconds timeout, const std::stop_token& stop,
                         const notifier& note) {
  if (!endpoint_of(protocol::rdap, source)) {
    auto servers = read_bootstrap(whole_file(source, stop));
    if (servers.empty()) {
      throw std::runtime_error{source + " is no RDAP bootstrap: it lists no \"services\""};
    }
    return servers;
  }
  const auto file = cache_file(source);
  auto kept = cached(file);
  if (!kept.empty() && is_fresh(file)) {
    return kept;
  }
  std::string fault;
  for (int tries = kept.empty() ? 3 : 1; tries > 0; --tries) {
    if (auto servers = download(source, deadline::in(timeout, stop), fault); !servers.empty()) {
      return servers;
    }
    if (stop.stop_requested()) {
      throw cancelled{};
    }
  }
  const auto failure = "cannot download " + source + ": " + fault;
  if (kept.empty()) {
    throw std::runtime_error{failure + " (--bootstrap FILE reads a copy)"};
  }
  note(failure + "; using an older copy");
  return kept;
}

} // namespace troupe::app::whois

#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace troupe::test {

/// What a mock does about one request.
struct reply {
  enum class ending : std::uint8_t {
    /// WHOIS closes the connection, and HTTP keeps it for the next request.
    usual,
    close,
    reset,
    /// Keeps the connection, and sends no more.
    hang,
    /// Sends `bytes` again after each `delay`, for ever.
    repeat,
  };

  std::string bytes;
  ending then = ending::usual;
  std::chrono::milliseconds delay{0};
};

/// `headers` are whole lines.
reply http(int status, const std::string& body = {}, const std::string& headers = {},
           const std::string& type = "application/rdap+json");

/// A registry's answers about `name`.
reply whois_free(const std::string& name);
reply whois_taken(const std::string& name);
reply rdap_taken(const std::string& name, const std::string& registrar_url = {});

/// A WHOIS or HTTP server on a free port of 127.0.0.1, with a thread of its own.
class mock_server {
public:
  enum class speaks : std::uint8_t { whois, http };

  /// A WHOIS line, or the last part of an HTTP path, and when it came.
  struct request {
    std::string name;
    std::chrono::steady_clock::time_point at;
  };

  /// Gets `request::name`, on the server's thread.
  using handler = std::function<reply(const std::string&)>;

  /// Without a handler, the server holds its port and refuses every connection.
  mock_server(speaks protocol, handler answer);
  ~mock_server();

  /// 127.0.0.1:PORT.
  [[nodiscard]] std::string address() const;
  [[nodiscard]] std::string url() const { return "http://" + address() + "/"; }

  [[nodiscard]] std::vector<request> requests() const;
  /// The names of all requests, sorted.
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] int connections() const;

  /// Waits until there have been `count` requests.
  void await(std::size_t count) const;

private:
  struct loop;
  std::unique_ptr<loop> loop_;
};

} // namespace troupe::test

#include "whois/net/http_client.hpp"

#include "whois/net/address.hpp"
#include "whois/net/libcurl.hpp"

#include <troupe/version.hpp>

#include <stdexcept>
#include <utility>

namespace troupe::app::whois {

namespace {

constexpr int most_redirects = 5;

template <class Handle>
Handle* required(Handle* made) {
  if (made == nullptr) {
    throw std::runtime_error{"libcurl cannot start: too little memory, or too many open files"};
  }
  return made;
}

curl_slist* accepted_types() {
  static curl_slist* const headers =
      curl().slist_append(nullptr, "Accept: application/rdap+json, application/json");
  return required(headers);
}

} // namespace

/// A transfer, and the pool of connections that it draws on.
class http_client::session {
public:
  explicit session(chosen_by chooser) {
    set(CURLOPT_HTTPHEADER, accepted_types());
    set(CURLOPT_USERAGENT, (std::string{"troupe/"} + version()).c_str());
    set(CURLOPT_ACCEPT_ENCODING, "");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_WRITEFUNCTION, &session::append);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_HEADERFUNCTION, &session::note_header);
    set(CURLOPT_HEADERDATA, this);
    curl().multi_setopt(pool_.get(), CURLMOPT_MAXCONNECTS, 8L);
#if CURL_AT_LEAST_VERSION(7, 87, 0)
    // Or a transfer that we end would wait for a resolver that hangs.
    curl().easy_setopt(transfer_.get(), CURLOPT_QUICK_EXIT, 1L);
#endif
    // With a folder of authorities beside its bundle, libcurl would parse the whole bundle for each
    // connection, which takes 50 ms. From the folder it reads only the one that it needs.
    if (const auto* build = curl().version_info(CURLVERSION_NOW);
        build->age >= CURLVERSION_SEVENTH && build->capath != nullptr) {
      unread_bundle_ = build->cainfo;
      set(CURLOPT_CAINFO, static_cast<const char*>(nullptr));
    }
    if (chooser != chosen_by::directory) {
      set(CURLOPT_PROXY, "");
    }
    if (chooser == chosen_by::reply) {
      set(CURLOPT_OPENSOCKETFUNCTION, &session::open_if_public);
      set(CURLOPT_OPENSOCKETDATA, this);
    }
  }

  received<http_reply> get(const std::string& url, const endpoint& where, const deadline& limit) {
    body_.clear();
    turned_down_ = has_whole_head_ = false;
    set(CURLOPT_URL, url.c_str());
    auto code = transfer(limit);
    if (code == CURLE_PEER_FAILED_VERIFICATION && unread_bundle_ != nullptr) {
      set(CURLOPT_CAINFO, std::exchange(unread_bundle_, nullptr)); // People add to it by hand.
      code = transfer(limit);
    }
    if (code == CURLE_OK && !has_whole_head_) {
      return no_reply(outcome::strange, "the reply was cut off");
    }
    if (code == CURLE_OK) {
      return http_reply{.status = info<long>(CURLINFO_RESPONSE_CODE),
                        .content_type = text(CURLINFO_CONTENT_TYPE),
                        .body = std::move(body_),
                        .retry_after = static_cast<double>(info<curl_off_t>(CURLINFO_RETRY_AFTER)),
                        .url = url};
    }
    if (code == CURLE_COULDNT_CONNECT && turned_down_) {
      return lost_reply{not_public(where)};
    }
    if (code == CURLE_WRITE_ERROR) {
      return too_long();
    }
    if (info<long>(CURLINFO_REQUEST_SIZE) == 0 && code != CURLE_SEND_ERROR) {
      return no_reply(outcome::unreachable, curl().easy_strerror(code));
    }
    return code == CURLE_OPERATION_TIMEDOUT
               ? too_late()
               : no_reply(outcome::strange, curl().easy_strerror(code));
  }

  /// Where the last reply redirects to, if it does.
  [[nodiscard]] std::string location() const { return text(CURLINFO_REDIRECT_URL); }

private:
  CURLcode transfer(const deadline& limit) {
    const std::stop_callback wake{limit.stop, [&] { curl().multi_wakeup(pool_.get()); }};
    curl().multi_add_handle(pool_.get(), transfer_.get());
    int running = 0;
    while (curl().multi_perform(pool_.get(), &running) == CURLM_OK && running > 0 &&
           limit.milliseconds_left() > 0) {
      curl().multi_poll(pool_.get(), nullptr, 0, limit.milliseconds_left(), nullptr);
    }
    const auto* end = curl().multi_info_read(pool_.get(), &running);
    const auto code = end != nullptr ? end->data.result : CURLE_OPERATION_TIMEDOUT;
    curl().multi_remove_handle(pool_.get(), transfer_.get());
    return code;
  }

  static std::size_t append(char* bytes, std::size_t /*one*/, std::size_t size, void* self) {
    auto& body = static_cast<session*>(self)->body_;
    return body.append(bytes, size).size() > longest_reply ? 0 : size;
  }

  /// libcurl lets a reply pass that ends before the blank line after its headers.
  static std::size_t note_header(char* line, std::size_t /*one*/, std::size_t size, void* self) {
    static_cast<session*>(self)->has_whole_head_ =
        size <= 2 && std::string_view{line, size}.ends_with('\n');
    return size;
  }

  static curl_socket_t open_if_public(void* self, curlsocktype /*purpose*/, curl_sockaddr* to) {
    if (!is_public(to->addr)) {
      static_cast<session*>(self)->turned_down_ = true;
      return CURL_SOCKET_BAD;
    }
    return socket(to->family, to->socktype | SOCK_CLOEXEC, to->protocol);
  }

  template <class Value>
  void set(CURLoption option, Value value) {
    if (const auto code = curl().easy_setopt(transfer_.get(), option, value); code != CURLE_OK) {
      throw std::runtime_error{std::string{"libcurl: "} + curl().easy_strerror(code)};
    }
  }

  template <class Value>
  [[nodiscard]] Value info(CURLINFO about) const {
    Value value{};
    curl().easy_getinfo(transfer_.get(), about, &value);
    return value;
  }

  [[nodiscard]] std::string text(CURLINFO about) const {
    const auto* found = info<const char*>(about);
    return found != nullptr ? found : "";
  }

  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> pool_{required(curl().multi_init()),
                                                              curl().multi_cleanup};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> transfer_{required(curl().easy_init()),
                                                                curl().easy_cleanup};
  const char* unread_bundle_ = nullptr;
  std::string body_;
  bool turned_down_ = false;
  bool has_whole_head_ = false;
};

http_client::http_client() = default;
http_client::~http_client() = default;

received<http_reply> http_client::get(std::string url, chosen_by chooser, const deadline& limit) {
  auto where = endpoint_of(protocol::rdap, url).value();
  for (int redirects = 0; redirects <= most_redirects; ++redirects) {
    auto& through = sessions_[chooser];
    if (!through) {
      through = std::make_unique<session>(chooser);
    }
    auto result = through->get(url, where, limit);
    if (!result) {
      // The server that we asked was reached, whatever became of the one that it named.
      const answer& fault = result.error();
      if (redirects > 0 && fault.ended == outcome::unreachable) {
        return no_reply(outcome::strange, "sent on to " + where.name() + ": " + fault.found.reason);
      }
      return result;
    }
    url = through->location();
    if (url.empty()) {
      return result;
    }
    const auto next = endpoint_of(protocol::rdap, url);
    if (auto fault = redirect_fault(where, next, chooser)) {
      return no_reply(outcome::forbidden, std::move(*fault));
    }
    if (next->host != where.host || next->port != where.port) {
      chooser = chosen_by::reply;
    }
    where = *next;
  }
  return no_reply(outcome::strange, "too many redirects");
}

} // namespace troupe::app::whois

#include "net/link/tls.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <new>

namespace troupe::actors::net {
namespace {

constexpr std::size_t record_size = SSL3_RT_MAX_PLAIN_LENGTH;

/// OpenSSL's socket writer, but through `send`, with the flags that the BIO's data points to.
const BIO_METHOD* sender() {
  static const BIO_METHOD* const method = [] {
    BIO_METHOD* made = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_FILTER, "troupe sender");
    BIO_meth_set_write(made, [](BIO* bio, const char* bytes, int size) {
      auto sent = send(static_cast<int>(BIO_get_fd(BIO_next(bio), nullptr)), bytes,
                       static_cast<std::size_t>(size),
                       MSG_NOSIGNAL | *static_cast<const int*>(BIO_get_data(bio)));
      BIO_clear_retry_flags(bio);
      if (sent < 0 && (errno == EAGAIN || errno == EINTR)) {
        BIO_set_retry_write(bio);
      }
      return static_cast<int>(sent);
    });
    BIO_meth_set_ctrl(
        made, [](BIO*, int command, long, void*) { return command == BIO_CTRL_FLUSH ? 1L : 0L; });
    return made;
  }();
  return method;
}

SSL_CTX* new_context() {
  // Connections may still be open while the program exits.
  OPENSSL_init_ssl(OPENSSL_INIT_NO_ATEXIT, nullptr);
  SSL_CTX* context = SSL_CTX_new(TLS_method());
  if (!context) {
    throw std::runtime_error{"cannot start OpenSSL"};
  }
  return context;
}

/// Accepts our own certificate and no other, whatever the clocks say. TLS proves that the peer
/// has its private key.
int is_our_certificate(X509_STORE_CTX* chain, void* ours) {
  if (X509_cmp(X509_STORE_CTX_get0_cert(chain), static_cast<X509*>(ours)) == 0) {
    return 1;
  }
  X509_STORE_CTX_set_error(chain, X509_V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT);
  return 0;
}

} // namespace

tls_context::tls_context(std::filesystem::path key_file)
    : key_file_{std::move(key_file)}, context_{new_context(), SSL_CTX_free} {
  SSL_CTX* context = context_.get();
  const char* file = key_file_.c_str();
  if (access(file, R_OK) != 0) {
    throw_errno("cannot read the cluster key " + key_file_.string());
  }
  SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return -1; });
  if (SSL_CTX_use_certificate_file(context, file, SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_use_PrivateKey_file(context, file, SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(context) != 1) {
    ERR_clear_error();
    throw std::runtime_error{key_file_.string() +
                             " is not a cluster key, or is damaged: copy it again, or make one "
                             "with `troupe keygen`"};
  }
  SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION);
  SSL_CTX_set_ciphersuites(context, "TLS_AES_128_GCM_SHA256:TLS_CHACHA20_POLY1305_SHA256");
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  SSL_CTX_set_cert_verify_callback(context, is_our_certificate, SSL_CTX_get0_certificate(context));
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(context, 0);
  SSL_CTX_set_mode(context, SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER | SSL_MODE_NO_AUTO_CHAIN);
  SSL_CTX_set_default_read_buffer_len(context, 8 * record_size);
}

tls_socket::tls_socket(const tls_context& context, descriptor socket, side role)
    : socket_{std::move(socket)}, ssl_{SSL_new(context.native())} {
  BIO* in = BIO_new_socket(socket_.get(), BIO_NOCLOSE);
  BIO* out = BIO_new(sender());
  if (!ssl_ || !in || !out) {
    SSL_free(ssl_);
    BIO_free(in);
    BIO_free(out);
    throw std::bad_alloc{};
  }
  BIO_set_data(out, &send_flags_);
  BIO_set_init(out, 1);
  BIO_push(out, BIO_new_socket(socket_.get(), BIO_NOCLOSE));
  SSL_set_bio(ssl_, in, out);
  if (role == side::client) {
    SSL_set_connect_state(ssl_);
  } else {
    SSL_set_accept_state(ssl_);
  }
}

tls_socket::~tls_socket() {
  SSL_free(ssl_);
}

std::size_t tls_socket::read(std::span<char> into) {
  std::size_t done = 0;
  ERR_clear_error();
  return SSL_read_ex(ssl_, into.data(), into.size(), &done) == 1 ? done : note_failure();
}

std::size_t tls_socket::write(std::span<const char> bytes, bool hold) {
  std::size_t total = 0;
  ERR_clear_error();
  while (total < bytes.size()) {
    auto size = std::min(record_size, bytes.size() - total);
    send_flags_ = hold || total + size < bytes.size() ? MSG_MORE : 0;
    std::size_t done = 0;
    if (SSL_write_ex(ssl_, bytes.data() + total, size, &done) != 1) {
      note_failure();
      break;
    }
    total += done;
  }
  return total;
}

void tls_socket::read_ahead() {
  SSL_set_read_ahead(ssl_, 1);
}

bool tls_socket::buffered() const {
  return SSL_has_pending(ssl_) == 1;
}

std::size_t tls_socket::note_failure() {
  int error = SSL_get_error(ssl_, 0);
  wanted_ = error == SSL_ERROR_WANT_WRITE ? POLLOUT : POLLIN;
  if (error != SSL_ERROR_WANT_READ && error != SSL_ERROR_WANT_WRITE) {
    closed_ = true;
    wrong_key_ = SSL_get_verify_result(ssl_) != X509_V_OK ||
                 ERR_GET_REASON(ERR_peek_error()) == SSL_R_TLSV1_ALERT_UNKNOWN_CA;
    ERR_clear_error();
  }
  return 0;
}

} // namespace troupe::actors::net

#include "net/link/key_file.hpp"

#include "net/link/socket.hpp"

#include <fcntl.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <openssl/x509.h>
#include <pwd.h>
#include <unistd.h>

#include <cstdlib>
#include <memory>
#include <stdexcept>

namespace troupe::actors::net {
namespace fs = std::filesystem;
namespace {

bool write_new_key(const descriptor& file) {
  // This may be the first use of OpenSSL, which settles whether it is torn down at exit.
  OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr);
  std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key{
      EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free};
  std::unique_ptr<X509, decltype(&X509_free)> owner{X509_new(), X509_free};
  std::unique_ptr<BIO, decltype(&BIO_free)> out{BIO_new_fd(file.get(), BIO_NOCLOSE), BIO_free};
  X509* certificate = owner.get();
  const auto* name = reinterpret_cast<const unsigned char*>("troupe cluster");
  return key && certificate && out && X509_set_version(certificate, X509_VERSION_3) &&
         ASN1_INTEGER_set(X509_get_serialNumber(certificate), 1) &&
         ASN1_TIME_set_string_X509(X509_getm_notBefore(certificate), "19700101000000Z") &&
         ASN1_TIME_set_string_X509(X509_getm_notAfter(certificate), "99991231235959Z") &&
         X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), "CN", MBSTRING_ASC, name,
                                    -1, -1, 0) &&
         X509_set_issuer_name(certificate, X509_get_subject_name(certificate)) &&
         X509_set_pubkey(certificate, key.get()) &&
         X509_sign(certificate, key.get(), EVP_sha256()) &&
         PEM_write_bio_PrivateKey(out.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr) &&
         PEM_write_bio_X509(out.get(), certificate) && fsync(file.get()) == 0;
}

} // namespace

fs::path default_key_file() {
  if (const char* config = std::getenv("XDG_CONFIG_HOME"); config && *config) {
    return fs::path{config} / "troupe/cluster.key";
  }
  const char* home = std::getenv("HOME");
  if (!home || !*home) {
    const passwd* user = getpwuid(geteuid());
    if (!user) {
      throw std::runtime_error{"no folder for the cluster key: set HOME or XDG_CONFIG_HOME"};
    }
    home = user->pw_dir;
  }
  return fs::path{home} / ".config/troupe/cluster.key";
}

bool make_key_file(const fs::path& file) {
  auto failure = "cannot write the cluster key " + file.string();
  std::error_code ignored; // A folder that cannot be made shows in the next step.
  if (fs::exists(file, ignored)) {
    return false;
  }
  fs::create_directories(file.parent_path(), ignored);
  auto draft = file.string() + ".XXXXXX";
  descriptor out{mkostemp(draft.data(), O_CLOEXEC)};
  if (!out) {
    throw_errno(failure);
  }
  // Of several processes that start together, one links its draft and all use that.
  bool made = write_new_key(out) && link(draft.c_str(), file.c_str()) == 0;
  int error = errno;
  unlink(draft.c_str());
  if (!made && error != EEXIST) {
    throw std::system_error{error, std::generic_category(), failure};
  }
  return made;
}

fs::path find_key_file(const fs::path& chosen, bool may_create) {
  auto file = chosen.empty() ? default_key_file() : chosen;
  if (access(file.c_str(), F_OK) == 0 || errno != ENOENT) {
    return file;
  }
  if (!chosen.empty() || !may_create) {
    throw std::runtime_error{"the cluster key " + file.string() +
                             " is missing: copy it from a machine of the cluster with scp, or "
                             "make one for a new cluster with `troupe keygen`"};
  }
  make_key_file(file);
  return file;
}

} // namespace troupe::actors::net

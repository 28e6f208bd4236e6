#include "whois/unicode.hpp"

#include <unicode/bytestream.h>
#include <unicode/idna.h>
#include <unicode/normalizer2.h>
#include <unicode/ucnv.h>
#include <unicode/uniset.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <stdexcept>

namespace troupe::app::whois {

namespace {

icu::StringPiece piece(std::string_view text) {
  return {text.data(), static_cast<std::int32_t>(text.size())};
}

void require(UErrorCode status) {
  if (U_FAILURE(status)) {
    throw std::runtime_error{std::string{"ICU failed: "} + u_errorName(status)};
  }
}

const icu::IDNA& idna() {
  static const auto instance = [] {
    constexpr auto options = UIDNA_NONTRANSITIONAL_TO_ASCII | UIDNA_NONTRANSITIONAL_TO_UNICODE |
                             UIDNA_CHECK_BIDI | UIDNA_CHECK_CONTEXTJ;
    auto status = U_ZERO_ERROR;
    std::unique_ptr<const icu::IDNA> made{icu::IDNA::createUTS46Instance(options, status)};
    require(status);
    return made;
  }();
  return *instance;
}

} // namespace

std::optional<decoded> decode(std::string_view bytes, const std::string& encoding) {
  auto status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer from{ucnv_open(encoding.c_str(), &status)};
  if (U_FAILURE(status)) {
    return std::nullopt;
  }
  ucnv_setToUCallBack(from.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  std::u16string wide(2 * bytes.size() + 1, u'\0');
  auto* end = wide.data();
  const auto* next = bytes.data();
  ucnv_toUnicode(from.getAlias(), &end, end + wide.size(), &next, next + bytes.size(), nullptr,
                 /*flush=*/1, &status);
  decoded result{{}, U_SUCCESS(status) != 0};
  icu::UnicodeString{wide.data(), static_cast<std::int32_t>(end - wide.data())}.toUTF8String(
      result.text);
  return result;
}

std::string normalized(std::string_view text) {
  auto status = U_ZERO_ERROR;
  const auto* nfkc = icu::Normalizer2::getNFKCInstance(status);
  require(status);
  std::string result;
  icu::StringByteSink sink{&result};
  nfkc->normalizeUTF8(0, piece(text), sink, nullptr, status);
  require(status);
  return result;
}

std::string_view without_spaces_around(std::string_view text) {
  static const auto spaces = [] {
    auto status = U_ZERO_ERROR;
    auto made = std::make_unique<icu::UnicodeSet>(u"[[:White_Space:][:Cf:]]", status);
    require(status);
    made->freeze();
    return made;
  }();
  text.remove_prefix(spaces->spanUTF8(text.data(), piece(text).size(), USET_SPAN_SIMPLE));
  return text.substr(0, spaces->spanBackUTF8(text.data(), piece(text).size(), USET_SPAN_SIMPLE));
}

std::optional<std::string> to_ascii(std::string_view host) {
  std::string result;
  icu::StringByteSink sink{&result};
  icu::IDNAInfo info;
  auto status = U_ZERO_ERROR;
  idna().nameToASCII_UTF8(piece(host), sink, info, status);
  // Names such as "ab--cd" were registered before IDNA set them aside.
  if (U_FAILURE(status) || (info.getErrors() & ~std::uint32_t{UIDNA_ERROR_HYPHEN_3_4}) != 0) {
    return std::nullopt;
  }
  return result;
}

std::string to_unicode(std::string_view host) {
  std::string result;
  icu::StringByteSink sink{&result};
  icu::IDNAInfo info;
  auto status = U_ZERO_ERROR;
  idna().nameToUnicodeUTF8(piece(host), sink, info, status);
  return U_FAILURE(status) || info.hasErrors() ? std::string{host} : result;
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
}

} // namespace troupe::app::whois

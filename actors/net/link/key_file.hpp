#pragma once

#include <filesystem>
#include <string>

// A cluster key is one PEM file: a P-256 private key and its self-signed certificate, which never
// expires. Every member presents that certificate and trusts no other.

namespace troupe::actors::net {

/// `troupe/cluster.key` under `$XDG_CONFIG_HOME`, or else under `~/.config`.
std::filesystem::path default_key_file();

/// Writes a new key with mode 0600, whole or not at all. False if `file` already exists.
bool make_key_file(const std::filesystem::path& file);

/// The key file to use: `chosen`, or else the default one. A missing default is made if
/// `may_create`; any other missing key is an error that says how to get one.
std::filesystem::path find_key_file(const std::filesystem::path& chosen, bool may_create);

} // namespace troupe::actors::net

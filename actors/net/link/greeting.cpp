#include "net/link/greeting.hpp"

#include <random>
#include <sstream>

namespace troupe::actors::net {

std::uint64_t random_token() {
  std::random_device source;
  return std::uniform_int_distribution<std::uint64_t>{}(source);
}

handshake::handshake(const tls_context& context, descriptor socket, tls_socket::side role,
                     const greeting& ours)
    : socket_{std::make_unique<tls_socket>(context, std::move(socket), role)}, role_{role},
      key_file_{context.key_file()}, build_{ours.build} {
  std::ostringstream line;
  line.imbue(std::locale::classic());
  line << "troupe " << ours.build << ' ' << ours.token << ' ' << ours.workers << ' '
       << ours.silence_ms;
  out_.fill(' ');
  line.str().copy(out_.data(), out_.size());
}

bool handshake::advance() {
  if (role_ == tls_socket::side::server ? send() && receive() : receive() && send()) {
    read_theirs();
    return true;
  }
  if (socket_->wrong_key()) {
    throw refusal{"wrong cluster key: it does not hold the key in " + key_file_ +
                  " (copy one key file to every machine)"};
  }
  if (socket_->closed()) {
    throw std::runtime_error{"it closed the connection, or is not a troupe node"};
  }
  return false;
}

bool handshake::send() {
  if (sent_ < out_.size()) {
    sent_ += socket_->write(std::span{out_}.subspan(sent_));
  }
  return sent_ == out_.size();
}

bool handshake::receive() {
  while (received_ < in_.size()) {
    auto count = socket_->read(std::span{in_}.subspan(received_));
    if (count == 0) {
      return false;
    }
    received_ += count;
  }
  return true;
}

void handshake::read_theirs() {
  std::istringstream line{std::string{in_.data(), in_.size()}};
  line.imbue(std::locale::classic());
  std::string name;
  line >> name >> theirs_.build >> theirs_.token >> theirs_.workers >> theirs_.silence_ms;
  if (theirs_.build != build_) {
    throw refusal{"different build: it runs " + theirs_.build + " and this program is " + build_ +
                  " (run the same executable on every machine)"};
  }
}

} // namespace troupe::actors::net

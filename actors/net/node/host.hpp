#pragma once

#include "net/link/basp.hpp"
#include "net/link/lifeline.hpp"

#include <troupe/actors/remote.hpp>

namespace troupe::actors::net {

/// A node's time with one driver. Dropping it stops that driver's workers, without waiting.
class host {
public:
  host(std::unique_ptr<tls_socket> work, std::unique_ptr<tls_socket> lifeline, runner_maker make);
  host(const host&) = delete;
  host& operator=(const host&) = delete;
  ~host();

  [[nodiscard]] lifeline_writer& lifeline() const;
  [[nodiscard]] const descriptor& work_socket() const;

private:
  struct lanes;

  std::shared_ptr<lanes> lanes_;
};

} // namespace troupe::actors::net

#pragma once

#include <troupe/actors/sync.hpp>
#include <troupe/detail/piece.hpp>

namespace troupe::detail {

/// Carries finished pieces from any number of workers to one reader, in input order if asked.
class outlet {
public:
  using pieces = std::vector<std::unique_ptr<piece>>;

  explicit outlet(bool ordered) : ordered_{ordered} {}

  /// Returns a piece that the reader is through with, or null.
  std::unique_ptr<piece> publish(std::unique_ptr<piece> finished);
  /// A worker has run out of items, so the reader should not wait for more to gather.
  void flush();
  /// Nothing more will be published.
  void end() noexcept;

  /// Takes back the pieces in `into`, then waits for more and puts them there. At the end it
  /// stays empty.
  void take(pieces& into);

private:
  actors::spin_lock lock_;
  actors::bell changed_;
  bool ordered_;
  bool ended_ = false;
  /// The reader lets pieces gather rather than be woken for each.
  bool napping_ = false;
  /// The first item whose results have not reached `ready_`.
  actors::count_t next_ = 0;
  pieces ready_;
  /// A heap of the pieces that wait for an earlier one.
  pieces parked_;
  /// Freeing on one thread what another has allocated would cost more than small items do.
  pieces spent_;
};

} // namespace troupe::detail

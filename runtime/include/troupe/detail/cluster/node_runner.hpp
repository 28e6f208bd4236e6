#pragma once

// A kernel's work on a node: decode items, run them as one process would, encode the results.

#include <troupe/detail/cluster/recipe.hpp>
#include <troupe/detail/cluster/wire.hpp>
#include <troupe/detail/piece.hpp>

#include <ranges>
#include <span>

namespace troupe::detail {

template <class Kernel>
class node_runner final : public actors::remote_runner {
  using item = std::remove_cvref_t<typename Kernel::item>;
  using result = typename Kernel::result;
  using state = typename Kernel::state;

  static_assert(std::is_default_constructible_v<Kernel>,
                "troupe: a function that runs on a cluster must be default-constructible: a lambda "
                "without captures, an empty object, or an object with a cereal `serialize`");
  static_assert(codec<item>::exists, "troupe: items that go to a cluster must be "
                                     "cereal-serialisable and default-constructible");
  static_assert(codec<result>::exists, "troupe: results that come from a cluster must be "
                                       "cereal-serialisable and default-constructible");
  static_assert(codec<state>::exists, "troupe: a state that comes from a cluster must be "
                                      "cereal-serialisable and default-constructible");

  static std::unique_ptr<actors::remote_runner> make(std::string_view kernel, context given) {
    return std::make_unique<node_runner>(kernel, std::move(given));
  }

public:
  static inline kernel_record record{&make};

  node_runner(std::string_view kernel, context given)
      : hand_{load_kernel(kernel), std::move(given)} {}

  void load(count_t first, count_t count, std::string_view bytes) override {
    first_ = first;
    items_.clear();
    decode_all(bytes, "an item", driver_, [&](wire_in& in) {
      if constexpr (plain_number<item>) {
        items_.resize(static_cast<std::size_t>(count));
        in.get(items_.data(), items_.size() * sizeof(item));
      } else {
        items_.reserve(static_cast<std::size_t>(count));
        for (count_t at = 0; at < count; ++at) {
          items_.push_back(codec<item>::decode(in, {first + at, driver_}));
        }
      }
    });
  }

  void run(count_t& next, count_t end) override {
    const count_t first = next;
    count_t done = 0;
    try {
      hand_.run(slice(first, end), first, done, out_);
    } catch (...) {
      next = std::min(first + done, end - 1);
      throw;
    }
    if constexpr (!std::is_trivially_destructible_v<item>) {
      // Frees what the items hold, such as an open file, without waiting for the batch to end.
      for (count_t used = first; used < end; ++used) {
        [[maybe_unused]] const item dropped =
            std::move(items_[static_cast<std::size_t>(used - first_)]);
      }
    }
    next = end;
  }

  std::string unload() override {
    items_.clear();
    std::string bytes;
    if constexpr (!std::is_void_v<result>) {
      wire_out out{bytes};
      out(static_cast<count_t>(out_.results.size()));
      if constexpr (plain_number<result>) {
        out.put(out_.results.data(), out_.results.size() * sizeof(result));
      } else {
        for (auto& each : out_.results) {
          codec<result>::encode(out, unwrap(each));
        }
      }
      out_.results.clear();
    }
    return bytes;
  }

  std::optional<std::string> seal() override {
    if constexpr (!std::is_void_v<state>) {
      if (std::optional<state> folded = hand_.seal()) {
        std::string bytes;
        wire_out out{bytes};
        codec<state>::encode(out, *folded);
        return bytes;
      }
    }
    return std::nullopt;
  }

private:
  Kernel& load_kernel(std::string_view bytes) {
    decode_all(bytes, "a function", driver_, [&](wire_in& in) { kernel_.serialize(in); });
    return kernel_;
  }

  auto slice(count_t begin, count_t end) const {
    const std::span kept{items_.data() + (begin - first_), static_cast<std::size_t>(end - begin)};
    if constexpr (std::same_as<item, bool>) {
      return std::views::transform(kept, [](const flag& each) -> auto& { return each.value; });
    } else {
      return kept;
    }
  }

  /// The driver, as the sender of bytes, has no name.
  const std::string driver_;
  Kernel kernel_{};
  typename Kernel::hand hand_;
  count_t first_ = 0;
  std::vector<stored<item>> items_;
  piece_of<std::conditional_t<std::is_void_v<result>, char, result>> out_;
};

} // namespace troupe::detail

#pragma once

// The keyed rows of one partition.

#include <troupe/detail/keyed/pile.hpp>

namespace troupe::detail {

/// Makes stored keys out of probes, and owns what they point to. Most keys point to nothing.
template <class K>
struct key_store {
  template <class Probe>
  Probe&& keep(Probe&& probe) noexcept {
    return std::forward<Probe>(probe);
  }
  void splice(key_store&& /*other*/) noexcept {}
};

template <>
class key_store<text_key> {
public:
  text_key keep(short_text text) noexcept { return text_key{text}; }
  text_key keep(const long_text& text);
  text_key keep(text_key key) { return key.is_short() ? key : keep(key.as_long()); }
  void splice(key_store&& other);

private:
  std::vector<block<char>> bytes_;
};

template <class K, class V>
struct bucket {
  [[nodiscard]] bool empty() const noexcept { return rows.empty(); }

  template <class Probe, class Value>
  void add(Probe&& probe, Value&& value) {
    rows.append([&] {
      return entry<K, V>{keys.keep(std::forward<Probe>(probe)), std::forward<Value>(value)};
    });
  }

  void splice(bucket&& other) {
    keys.splice(std::move(other.keys));
    rows.splice(std::move(other.rows));
  }

  /// The bytes of long keys follow the rows.
  template <class Archive>
  void save(Archive& archive) const {
    archive(rows);
    for_each_long_key([&](const text_key& key) {
      const std::string_view text = key.view();
      archive(std::uint64_t{text.size()});
      serialize_bytes(archive, const_cast<char*>(text.data()), text.size());
    });
  }

  template <class Archive>
  void load(Archive& archive) {
    archive(rows);
    std::string text;
    for_each_long_key([&](auto& key) {
      std::uint64_t size = 0;
      archive(size);
      text.resize(size);
      serialize_bytes(archive, text.data(), text.size());
      key = keys.keep(long_text{text});
    });
  }

  pile<entry<K, V>> rows;
  [[no_unique_address]] key_store<K> keys;

private:
  template <class Visit>
  void for_each_long_key([[maybe_unused]] Visit visit) const {
    if constexpr (std::same_as<K, text_key>) {
      rows.for_each([&](entry<K, V>& row) {
        if (!row.key.is_short()) {
          visit(row.key);
        }
      });
    }
  }
};

} // namespace troupe::detail

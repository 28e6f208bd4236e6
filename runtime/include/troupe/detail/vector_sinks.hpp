#pragma once

// The ways in which `map` collects its results.

#include <troupe/actors/sync.hpp>
#include <troupe/detail/bit_array.hpp>
#include <troupe/detail/piece.hpp>
#include <troupe/detail/result_array.hpp>

#include <algorithm>
#include <tuple>

namespace troupe::detail {

using actors::count_t;

/// A list for each worker, which outlives that worker.
template <class Entry>
class worker_lists {
public:
  std::vector<Entry>& add() {
    auto list = std::make_unique<std::vector<Entry>>();
    const actors::hold held{lock_};
    return *lists_.emplace_back(std::move(list));
  }

  template <class Visit>
  void visit(Visit each) {
    for (const auto& list : lists_) {
      for (Entry& entry : *list) {
        each(entry);
      }
    }
  }

  void clear() noexcept { lists_.clear(); }

private:
  actors::spin_lock lock_;
  std::vector<std::unique_ptr<std::vector<Entry>>> lists_;
};

/// For an input of known size: each result is constructed in its final place.
template <class T>
class slot_sink {
  static constexpr bool tracked = !std::is_trivially_destructible_v<T>;
  using extent = std::pair<count_t, count_t>;

public:
  static constexpr bool streamed = false;

  explicit slot_sink(count_t size) : slots_{static_cast<std::size_t>(size)} {}
  ~slot_sink() {
    if constexpr (tracked) {
      made_.visit([&](extent each) {
        std::destroy(slots_.data() + each.first, slots_.data() + each.second);
      });
    }
  }

  void ended() noexcept {}
  std::vector<T> take() {
    if constexpr (tracked) {
      made_.clear();
    }
    return std::move(slots_).finish();
  }

  class writer {
  public:
    explicit writer(slot_sink& sink) : data_{sink.slots_.data()} {
      if constexpr (tracked) {
        made_ = &sink.made_.add();
      }
    }

    template <class Fill>
    void write(count_t first, count_t /*size*/, const count_t& done, Fill fill) {
      if constexpr (tracked) {
        if (made_->empty() || made_->back().second != first) {
          made_->emplace_back(first, first);
        }
      }
      out slots{data_ + first, done, tracked ? &made_->back().second : nullptr};
      fill(slots);
    }
    void rest() {}

  private:
    /// Notes, also after a throw, which results exist.
    struct out {
      ~out() {
        if constexpr (tracked) {
          *made_end += done;
        }
      }
      template <class Make>
      void put(count_t at, Make make) {
        ::new (static_cast<void*>(data + at)) T(make());
      }
      T* data;
      const count_t& done;
      count_t* made_end;
    };

    T* data_;
    std::vector<extent>* made_ = nullptr;
  };

private:
  result_array<T> slots_;
  std::conditional_t<tracked, worker_lists<extent>, std::tuple<>> made_;
};

/// The same for bools: each worker packs its strips into bits while they are in its cache.
template <>
class slot_sink<bool> {
public:
  static constexpr bool streamed = false;

  explicit slot_sink(count_t size) : bits_{static_cast<std::size_t>(size)} {}

  void ended() noexcept {}
  std::vector<bool> take() { return bits_.finish(); }

  class writer {
  public:
    explicit writer(slot_sink& sink) : bits_{sink.bits_} {}

    template <class Fill>
    void write(count_t first, count_t size, const count_t& /*done*/, Fill fill) {
      strip_.resize(static_cast<std::size_t>(size));
      out slots{strip_.data()};
      fill(slots);
      bits_.store(static_cast<std::size_t>(first), strip_);
    }
    void rest() {}

  private:
    struct out {
      template <class Make>
      void put(count_t at, Make make) {
        data[at] = make();
      }
      flag* data;
    };

    bit_array& bits_;
    std::vector<flag> strip_;
  };

private:
  bit_array bits_;
};

/// For any other input: results are kept in pieces and joined at the end.
template <class T>
class gather_sink {
public:
  static constexpr bool streamed = false;

  void ended() noexcept {}
  std::vector<T> take() {
    std::vector<piece_of<T>*> ordered;
    std::size_t size = 0;
    pieces_.visit([&](piece_of<T>& each) {
      ordered.push_back(&each);
      size += each.results.size();
    });
    std::ranges::sort(ordered, {}, &piece::begin);
    std::vector<stored<T>> all;
    all.reserve(size);
    prefer_huge_pages(all.data(), size * sizeof(T));
    for (piece_of<T>* each : ordered) {
      for (stored<T>& result : std::exchange(each->results, {})) {
        all.push_back(std::move(result));
      }
    }
    return as_results(std::move(all));
  }

  class writer {
  public:
    explicit writer(gather_sink& sink) : pieces_{sink.pieces_.add()} {}

    template <class Fill>
    void write(count_t first, count_t size, const count_t& /*done*/, Fill fill) {
      if (pieces_.empty() || pieces_.back().end != first) {
        pieces_.emplace_back().begin = first;
      }
      pieces_.back().end = first + size;
      fill(pieces_.back());
    }
    void rest() {}

  private:
    std::vector<piece_of<T>>& pieces_;
  };

private:
  worker_lists<piece_of<T>> pieces_;
};

} // namespace troupe::detail

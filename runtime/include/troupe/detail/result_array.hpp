#pragma once

#include <cstddef>
#include <iterator>
#include <memory>
#include <vector>

namespace troupe::detail {

/// Asks for huge pages under a large allocation, which makes its page faults far cheaper.
void prefer_huge_pages(void* data, std::size_t bytes) noexcept;

/// Room for a `std::vector`'s elements, which workers construct in place and so touch first.
/// Whoever constructs elements destroys them unless `finish` is reached. Not for `bool`.
template <class T>
class result_array {
public:
  explicit result_array(std::size_t size) : size_{size} {
    room_.reserve(size);
    prefer_huge_pages(data(), size * sizeof(T));
  }

  [[nodiscard]] T* data() noexcept { return room_.data(); }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }

  /// The vector of the first `constructed` elements.
  std::vector<T> finish(std::size_t constructed) && { return room_.adopt(constructed); }
  std::vector<T> finish() && { return room_.adopt(size_); }

private:
#if defined(__GLIBCXX__) && !defined(_GLIBCXX_DEBUG) && !defined(_GLIBCXX_SANITIZE_VECTOR)
  /// libstdc++ lets a derived class say how much of the capacity is in use.
  struct room : std::vector<T> {
    std::vector<T> adopt(std::size_t size) noexcept {
      this->_M_impl._M_finish = this->_M_impl._M_start + size;
      return std::move(*this);
    }
  };
#else
  /// With any other vector the elements are moved once more.
  class room {
  public:
    room() = default;
    room(const room&) = delete;
    ~room() { std::allocator<T>{}.deallocate(data_, capacity_); }
    void reserve(std::size_t size) { data_ = std::allocator<T>{}.allocate(capacity_ = size); }
    T* data() noexcept { return data_; }
    std::vector<T> adopt(std::size_t size) {
      std::vector<T> all(std::move_iterator{data_}, std::move_iterator{data_ + size});
      std::destroy_n(data_, size);
      return all;
    }

  private:
    T* data_ = nullptr;
    std::size_t capacity_ = 0;
  };
#endif

  room room_;
  std::size_t size_;
};

} // namespace troupe::detail

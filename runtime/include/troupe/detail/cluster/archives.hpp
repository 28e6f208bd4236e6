#pragma once

// cereal archives over plain memory. Both ends run one build, so numbers travel as their bytes.

#include <cereal/cereal.hpp>

#include <cstring>
#include <string>
#include <string_view>

namespace troupe::detail {

class wire_out : public cereal::OutputArchive<wire_out, cereal::AllowEmptyClassElision> {
public:
  explicit wire_out(std::string& bytes) : OutputArchive{this}, bytes_{bytes} {}

  void put(const void* data, std::size_t size) {
    bytes_.append(static_cast<const char*>(data), size);
  }

private:
  std::string& bytes_;
};

class wire_in : public cereal::InputArchive<wire_in, cereal::AllowEmptyClassElision> {
public:
  explicit wire_in(std::string_view bytes) : InputArchive{this}, rest_{bytes} {}

  void get(void* data, std::size_t size) {
    if (size > rest_.size()) {
      refuse("the bytes end too soon");
    }
    if (size > 0) {
      std::memcpy(data, rest_.data(), size);
      rest_.remove_prefix(size);
    }
  }

  /// Keeps a misread size from filling the memory. Only empty elements take no bytes.
  void expect_elements(std::uint64_t count) const {
    if (count > rest_.size() && count > 1 << 24) {
      refuse("a container's size is impossible");
    }
  }

  [[nodiscard]] std::string_view rest() const noexcept { return rest_; }

  void expect_end() const {
    if (!rest_.empty()) {
      refuse("bytes are left over");
    }
  }

private:
  [[noreturn]] static void refuse(const char* why);

  std::string_view rest_;
};

// NOLINTBEGIN(readability-identifier-naming): cereal's macros choose the names.

template <class T>
  requires std::is_arithmetic_v<T>
void CEREAL_SAVE_FUNCTION_NAME(wire_out& out, const T& number) {
  out.put(&number, sizeof number);
}

template <class T>
  requires std::is_arithmetic_v<T>
void CEREAL_LOAD_FUNCTION_NAME(wire_in& in, T& number) {
  in.get(&number, sizeof number);
}

template <class T>
void CEREAL_SAVE_FUNCTION_NAME(wire_out& out, const cereal::BinaryData<T>& bytes) {
  out.put(bytes.data, static_cast<std::size_t>(bytes.size));
}

template <class T>
void CEREAL_LOAD_FUNCTION_NAME(wire_in& in, cereal::BinaryData<T>& bytes) {
  in.get(bytes.data, static_cast<std::size_t>(bytes.size));
}

template <class T>
void CEREAL_SAVE_FUNCTION_NAME(wire_out& out, const cereal::SizeTag<T>& tag) {
  out(tag.size);
}

template <class T>
void CEREAL_LOAD_FUNCTION_NAME(wire_in& in, cereal::SizeTag<T>& tag) {
  in(tag.size);
  in.expect_elements(static_cast<std::uint64_t>(tag.size));
}

template <class Archive, class T>
  requires std::same_as<Archive, wire_in> || std::same_as<Archive, wire_out>
void CEREAL_SERIALIZE_FUNCTION_NAME(Archive& archive, cereal::NameValuePair<T>& named) {
  archive(named.value);
}

// NOLINTEND(readability-identifier-naming)

} // namespace troupe::detail

CEREAL_REGISTER_ARCHIVE(troupe::detail::wire_out)
CEREAL_REGISTER_ARCHIVE(troupe::detail::wire_in)
CEREAL_SETUP_ARCHIVE_TRAITS(troupe::detail::wire_in, troupe::detail::wire_out)

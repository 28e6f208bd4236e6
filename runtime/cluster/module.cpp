#include "module.hpp"

#include <link.h>

#include <cstring>
#include <span>
#include <stdexcept>

namespace troupe::detail {
namespace {

using segment = ElfW(Phdr);

std::span<const segment> segments(const dl_phdr_info& module) {
  return {module.dlpi_phdr, module.dlpi_phnum};
}

std::string hexadecimal(std::span<const unsigned char> bytes) {
  std::string text;
  for (const unsigned char byte : bytes) {
    text += "0123456789abcdef"[byte >> 4];
    text += "0123456789abcdef"[byte & 15];
  }
  return text;
}

std::string build_id_of(const dl_phdr_info& module) {
  for (const segment& part : segments(module)) {
    if (part.p_type != PT_NOTE) {
      continue;
    }
    const auto padded = [unit = std::size_t{part.p_align == 8 ? 8U : 4U}](std::size_t size) {
      return (size + unit - 1) / unit * unit;
    };
    const auto* const notes =
        reinterpret_cast<const unsigned char*>(module.dlpi_addr + part.p_vaddr);
    ElfW(Nhdr) note{};
    for (std::size_t at = 0; at + sizeof note <= part.p_memsz;) {
      std::memcpy(&note, notes + at, sizeof note);
      const std::size_t value = padded(at + sizeof note + note.n_namesz);
      if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == 4 &&
          std::memcmp(notes + at + sizeof note, "GNU", 4) == 0) {
        return hexadecimal({notes + value, note.n_descsz});
      }
      at = padded(value + note.n_descsz);
    }
  }
  return {};
}

/// Calls `visit` on each loaded module, the program first, until it returns true.
template <class Visit>
void visit_modules(Visit visit) {
  dl_iterate_phdr([](dl_phdr_info* module, std::size_t /*size*/,
                     void* function) { return (*static_cast<Visit*>(function))(*module) ? 1 : 0; },
                  &visit);
}

} // namespace

std::string program_build_id() {
  std::string id;
  visit_modules([&](const dl_phdr_info& program) {
    id = build_id_of(program);
    return true;
  });
  if (id.empty()) {
    throw_without_build_id("this program");
  }
  return id;
}

std::string name_in_build(const void* object) {
  std::string name;
  visit_modules([&](const dl_phdr_info& module) {
    const auto offset = reinterpret_cast<ElfW(Addr)>(object) - module.dlpi_addr;
    for (const segment& part : segments(module)) {
      if (part.p_type == PT_LOAD && offset - part.p_vaddr < part.p_memsz) {
        const std::string id = build_id_of(module);
        name = id.empty() ? id : id + '+' + std::to_string(offset);
        return true;
      }
    }
    return false;
  });
  return name;
}

void throw_without_build_id(const std::string& module) {
  throw std::runtime_error{module + " has no build id, by which a driver and its nodes know that "
                                    "they run the same code: link it with -Wl,--build-id"};
}

} // namespace troupe::detail

// Highway compiles this file once for each instruction set.

#include "brc/kernel/kernel.hpp"

#include "brc/kernel/block.hpp"
#include "common/processor.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <numeric>
#include <stdexcept>
#include <tuple>
#include <vector>

#ifndef HWY_TARGET_INCLUDE
#define HWY_WANT_AVX3_DL
#define HWY_DISABLED_TARGETS                                                                       \
  (~(HWY_AVX3_DL | HWY_AVX2 | HWY_SSE4 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
#define HWY_TARGET_INCLUDE "brc/kernel/kernel.cpp"
#endif
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#if HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128

#include "common/lanes-inl.hpp"

#include "brc/kernel/vectors-inl.hpp"

#include "brc/kernel/find_rows-inl.hpp"
#include "brc/kernel/keys-inl.hpp"
#include "brc/kernel/read_numbers-inl.hpp"

#include "brc/kernel/add_rows-inl.hpp"
#include "brc/kernel/wide_rows-inl.hpp"

#include "brc/kernel/scan-inl.hpp"

#endif

#if HWY_ONCE

namespace troupe::app::brc {

namespace {

constexpr kernel plain{"plain",
                       [](std::string_view name) {
                         return static_cast<std::uint32_t>(std::hash<std::string_view>{}(name));
                       },
                       [](std::string_view text, const layout&, station_table&,
                          const line_handler& other) { other(text); }};

std::vector<kernel> find_kernels() {
  std::vector<kernel> found;
#if HWY_TARGETS & HWY_AVX3_DL
  if (can_run(instruction_set::avx3_dl)) {
    found.push_back({"avx512", N_AVX3_DL::hash, N_AVX3_DL::scan});
  }
#endif
#if HWY_TARGETS & HWY_AVX2
  if (can_run(instruction_set::avx2)) {
    found.push_back({"avx2", N_AVX2::hash, N_AVX2::scan});
  }
#endif
#if HWY_TARGETS & HWY_SSE4
  if (can_run(instruction_set::sse4)) {
    found.push_back({"sse4", N_SSE4::hash, N_SSE4::scan});
  }
#endif
#if HWY_STATIC_TARGET == HWY_NEON
  found.push_back({"neon", N_NEON::hash, N_NEON::scan});
#endif
  found.push_back(plain);
  return found;
}

} // namespace

std::span<const kernel> usable_kernels() {
  static const auto usable = find_kernels();
  return usable;
}

const kernel& chosen_kernel() {
  static const kernel& chosen = []() -> const kernel& {
    const char* const name = std::getenv("TROUPE_BRC_KERNEL");
    const auto usable = usable_kernels();
    const auto found =
        name == nullptr ? usable.begin() : std::ranges::find(usable, name, &kernel::name);
    if (found == usable.end()) {
      throw std::runtime_error{"TROUPE_BRC_KERNEL names no kernel that this processor can run"};
    }
    return *found;
  }();
  return chosen;
}

} // namespace troupe::app::brc

#endif

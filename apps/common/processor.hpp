#pragma once

namespace troupe::app {

/// The x86 instruction sets that Highway compiles for, each of which includes those before it.
enum class instruction_set { baseline, sse4, avx2, avx3, avx3_dl };

/// Whether this processor runs code for `wanted`. Highway's library would tell too, but takes
/// longer to load than a small job takes to run, so the command uses only its headers.
[[nodiscard]] bool can_run(instruction_set wanted);

} // namespace troupe::app

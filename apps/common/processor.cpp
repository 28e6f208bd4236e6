#include "common/processor.hpp"

namespace troupe::app {

bool can_run(instruction_set wanted) {
#if defined(__x86_64__)
  switch (wanted) {
  case instruction_set::sse4:
    return __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("aes") &&
           __builtin_cpu_supports("pclmul");
  case instruction_set::avx2:
    return can_run(instruction_set::sse4) && __builtin_cpu_supports("avx2") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
  case instruction_set::avx3:
    return can_run(instruction_set::avx2) && __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  case instruction_set::avx3_dl: // Every processor with these has VAES too.
    return can_run(instruction_set::avx3) && __builtin_cpu_supports("avx512vbmi2") &&
           __builtin_cpu_supports("avx512bitalg") && __builtin_cpu_supports("vpclmulqdq");
  case instruction_set::baseline:
    break;
  }
#endif
  return wanted == instruction_set::baseline;
}

} // namespace troupe::app

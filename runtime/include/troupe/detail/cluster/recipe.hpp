#pragma once

// How a node finds a job's function. Each kind of kernel in the program has a record, which lists
// itself before `main`. It is named by its module's build id and its offset in that module.

#include <troupe/actors/remote.hpp>
#include <troupe/detail/kernels.hpp>

namespace troupe::detail {

class kernel_record {
public:
  /// Makes a runner from the bytes of a kernel.
  using maker = std::unique_ptr<actors::remote_runner> (*)(std::string_view, context);

  explicit kernel_record(maker make);
  kernel_record(const kernel_record&) = delete;
  kernel_record& operator=(const kernel_record&) = delete;
  ~kernel_record();

  /// The start of a recipe, which the bytes of the kernel follow.
  [[nodiscard]] std::string recipe(const retry& retries) const;
  /// Follows a recipe, on a node.
  static std::unique_ptr<actors::remote_runner> cook(const actors::remote_context& given);

private:
  maker make_;
};

} // namespace troupe::detail

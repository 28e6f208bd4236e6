#pragma once

#include <troupe/actors/job.hpp>

#include <string>

namespace troupe::actors {

/// The tightest CPU quota on the process's control group and those above it, rounded up.
/// `root` is the folder that holds proc/ and sys/.
std::optional<count_t> cpu_quota(const std::string& root);

} // namespace troupe::actors

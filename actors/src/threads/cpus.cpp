#include "threads/cpus.hpp"

#include <troupe/actors/run.hpp>

#include <sched.h>

#include <algorithm>
#include <array>
#include <fstream>

namespace troupe::actors {
namespace {

/// "max" and -1 both mean that the group has no quota.
std::optional<count_t> quota_of(const std::string& group, bool version_2) {
  count_t quota = 0;
  count_t period = 0;
  if (version_2) {
    std::ifstream{group + "/cpu.max"} >> quota >> period;
  } else {
    std::ifstream{group + "/cpu.cfs_quota_us"} >> quota;
    std::ifstream{group + "/cpu.cfs_period_us"} >> period;
  }
  if (quota <= 0 || period <= 0) {
    return std::nullopt;
  }
  return (quota + period - 1) / period;
}

} // namespace

std::optional<count_t> cpu_quota(const std::string& root) {
  std::optional<count_t> least;
  std::ifstream groups{root + "/proc/self/cgroup"};
  std::string id;
  std::string controllers;
  std::string path;
  while (std::getline(groups, id, ':') && std::getline(groups, controllers, ':') &&
         std::getline(groups, path)) {
    const bool version_2 = controllers.empty();
    if (!version_2 && !(',' + controllers + ',').contains(",cpu,")) {
      continue;
    }
    const std::string mount = root + (version_2 ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu");
    // In a container the mount is the group itself, and the folders below it are missing.
    for (path += '/'; path.contains('/');) {
      path.erase(path.rfind('/'));
      if (const auto quota = quota_of(mount + path, version_2)) {
        least = std::min(*quota, least.value_or(*quota));
      }
    }
  }
  return least;
}

count_t usable_cpus() {
  static const std::optional<count_t> quota = cpu_quota("");
  std::array<cpu_set_t, 8> allowed{};
  sched_getaffinity(0, sizeof allowed, allowed.data());
  const count_t cpus = std::max(CPU_COUNT_S(sizeof allowed, allowed.data()), 1);
  return std::min(cpus, quota.value_or(cpus));
}

} // namespace troupe::actors

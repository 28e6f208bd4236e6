#pragma once

// The whole library, with a `cluster` as the first argument of its calls. Link `troupe::cluster`.

#include <troupe/detail/cluster/job.hpp>
#include <troupe/nodes.hpp>
#include <troupe/troupe.hpp>

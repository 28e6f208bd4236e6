#pragma once

// The whole library but its cluster. Each of these headers also stands alone.

#include <troupe/aggregate.hpp>
#include <troupe/channel.hpp>
#include <troupe/chunks.hpp>
#include <troupe/flow.hpp>
#include <troupe/for_each.hpp>
#include <troupe/interrupt.hpp>
#include <troupe/lines.hpp>
#include <troupe/map.hpp>
#include <troupe/map_reduce.hpp>
#include <troupe/stream.hpp>
#include <troupe/version.hpp>

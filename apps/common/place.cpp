#include "common/place.hpp"

namespace troupe::app {

void place_flags::declare(flags& /*to*/) {}

} // namespace troupe::app

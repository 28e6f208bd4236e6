#pragma once

#include <string>

namespace troupe::detail {

/// The GNU build id of this program, in hexadecimal. Throws if it has none.
std::string program_build_id();

/// A name for a static object that is the same in every process of one build: its module's build
/// id and its offset there. Empty if the module has no build id.
std::string name_in_build(const void* object);

/// Says how to give a module a build id.
[[noreturn]] void throw_without_build_id(const std::string& module);

} // namespace troupe::detail

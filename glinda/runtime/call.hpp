#pragma once

#include "glinda/runtime/runtime.hpp"

namespace glinda::detail {

/// Runs the tuner's next variant, and tells it the outcome. `devices` is null unless the call's data is
/// declared there.
void run_call(const Loop& loop, Runtime& runtime, const Lease& tuner, DeviceSet* devices);

}  // namespace glinda::detail

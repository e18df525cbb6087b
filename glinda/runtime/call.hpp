#pragma once

#include "glinda/runtime/runtime.hpp"

namespace glinda::detail {

[[noreturn]] void abort_for(const DeviceLost& fault, const std::string& loop);

/// The modes that the settings allow the loop.
std::vector<Mode> permitted_modes(const Loop& loop, Runtime& runtime);

/// Runs the tuner's next variant, and tells it the outcome. `devices` is null unless the call's data is
/// declared there. If the workers do not all start at once, the call is judged by the sum of their times,
/// which `loop.launch` must leave in `busy_seconds`.
void run_call(const Loop& loop, Runtime& runtime, const Lease& tuner, DeviceSet* devices,
              const double* busy_seconds = nullptr);

/// Runs the variant of the tuner's last call again, and tells it nothing. That variant measures no element.
void repeat_call(const Loop& loop, const Lease& tuner);

}  // namespace glinda::detail

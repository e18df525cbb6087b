#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "partitioner/machine.hpp"
#include "partitioner/variant.hpp"
#include "profiler/cost_profile.hpp"
#include "profiler/timeline.hpp"

namespace glinda::db {

/// Which loop, built how, on what. A record serves only a loop with an equal key.
struct Key {
  std::string program;
  std::string label;
  /// The mangled type of the functor, the work tag and the kind of call.
  std::string functor;
  std::string compiler;
  std::string kokkos;
  std::string cpu;
  /// The models, joined by " + ". Empty for a loop that stays on the host.
  std::string accelerator;
  int threads = 1;
};

/// A variant by name, so that a record still makes sense when a loop's list of forms changes.
struct NamedVariant {
  Mode mode = Mode::balanced;
  /// Empty on the side that the mode does not use.
  std::string form;
  std::string device_form;

  bool operator==(const NamedVariant&) const = default;
};

/// Such as "balanced lanes" or "split lanes + refill".
std::string to_string(const NamedVariant& variant);

/// Times are 0 where unknown.
struct Rating {
  NamedVariant variant;
  double predicted_seconds = 0;
  double measured_seconds = 0;
  /// How many calls were timed in this variant.
  std::int64_t calls = 0;
};

/// What was learnt about one loop at one size. It holds no ranges to run: those are derived from the
/// profile, so no record can make a call skip or repeat an element.
struct Record {
  Key key;
  std::int64_t elements = 0;
  std::int64_t calls = 0;
  CostProfile profile;
  double launch_seconds = 0;
  /// For a stepped loop, how many times slower a sample ran one element at a time than in lanes.
  double scalar_ratio = 0;
  /// The loop may run on an accelerator, and would then move this much.
  bool anywhere = false;
  Traffic traffic;
  DeviceProfile device;
  /// For the second accelerator and those after it.
  std::vector<DeviceProfile> more_devices;
  NamedVariant plan;
  /// The variant that does what plain Kokkos would.
  NamedVariant baseline;
  std::vector<Rating> ratings;
  Timeline timeline;

  /// Measured if it has been, and else predicted; 0 if neither.
  double seconds_of(const NamedVariant& variant) const;
};

/// Sizes within a factor of two share a record.
int size_class(std::int64_t elements);

}  // namespace glinda::db

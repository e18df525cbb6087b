#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "partitioner/machine.hpp"

namespace glinda::tune {

/// A machine as `devices --json` writes it and `simulate` reads it. docs/tune.md describes the fields.
struct MachineDescription {
  Machine machine;
  /// One core's speed over that of the core on which a record was measured.
  double core_speed = 1;
  bool has_accelerator = false;
  std::string accelerator_name;
};

/// Throws, naming the field, if one is missing, unknown or out of range.
MachineDescription machine_from_json(const nlohmann::json& json);

}  // namespace glinda::tune

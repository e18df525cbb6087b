#pragma once

// Descriptions of machines and clusters. docs/tune.md has their fields.

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "partitioner/machine.hpp"

namespace glinda::tune {

/// A machine as `devices --json` writes it and `simulate` reads it.
struct MachineDescription {
  Machine machine;
  /// One core's speed over that of the core on which a record was measured.
  double core_speed = 1;
  bool has_accelerator = false;
  std::vector<std::string> accelerator_names;
};

struct NodeKind {
  std::string name;
  int count = 1;
  double price_per_hour = 0;
  MachineDescription machine;
};

struct ClusterDescription {
  std::vector<NodeKind> kinds;
  double latency_seconds = 0;
};

// These throw, naming the field, if one is missing, unknown or out of range.
MachineDescription machine_from_json(const nlohmann::json& json);
ClusterDescription cluster_from_json(const nlohmann::json& json);
MachineDescription read_machine(const std::filesystem::path& file);
ClusterDescription read_cluster(const std::filesystem::path& file);

}  // namespace glinda::tune

#pragma once

#include <map>

#include "apps/tune/machine_file.hpp"
#include "partitioner/variant.hpp"
#include "tuning-db/record.hpp"

namespace glinda::tune {

/// A recorded loop, or a share of it, on a described machine.
class NodeSimulation {
 public:
  /// `share` has the record's own unit.
  NodeSimulation(const db::Record& record, const CostProfile& share, const MachineDescription& description);

  /// Of each mode that the loop could run in.
  const std::map<Mode, double>& seconds() const { return seconds_; }
  Mode best() const { return best_; }
  /// The part of the work that the accelerators do in the best mode.
  double accelerator_share() const;

 private:
  CostProfile profile_;
  Machine machine_;
  std::map<Mode, double> seconds_;
  Mode best_;
};

}  // namespace glinda::tune

#pragma once

#include <string>

namespace glinda::detail {

/// This process's place among those of its job that run on the same node.
struct NodeShare {
  int rank = 0;
  int ranks = 1;
  bool writes_database = true;

  bool operator==(const NodeShare&) const = default;
};

/// From now on, the process uses only its share of the node's accelerators. If the share has changed, tuning
/// starts afresh, so no loop may be running.
void share_node(const NodeShare& share);

/// Equal for processes whose loops have the same database keys: the processor and the accelerators in use.
std::string node_kind();

}  // namespace glinda::detail

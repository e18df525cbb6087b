#pragma once

#include <span>

#include "glinda/runtime/pool/places.hpp"

namespace glinda::detail {

/// Passes deadlines back from tasks to those that they wait for. `nodes` are all of a linked graph.
void set_due_times(std::span<TaskNode> nodes, const Places& places);

/// Fills in the report of the last node, which has a deadline.
void predict_deadline(std::span<TaskNode> nodes, const Places& places);

}  // namespace glinda::detail

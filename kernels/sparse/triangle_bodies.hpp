#pragma once

// Three ways to count the triangles at a vertex of an oriented graph: the common neighbours along its edges.

#include <cstdint>
#include <vector>

#include "kernels/sparse/host_views.hpp"

namespace glinda::sparse {

struct OrientedGraph {
  ReadsUnchanging<HostView<int>> starts;
  ReadsUnchanging<HostView<int>> targets;
  WritesByRow<HostView<std::int64_t>> counts;
};

struct OutDegree {
  ReadsUnchanging<HostView<int>> starts;

  KOKKOS_FUNCTION int operator()(int vertex) const { return starts(vertex + 1) - starts(vertex); }
};

/// Walks both sorted lists. Only the targets after an edge can close a triangle with it.
struct MergeLists : OrientedGraph {
  KOKKOS_FUNCTION void operator()(std::int64_t vertex) const {
    std::int64_t count = 0;
    for (int edge = starts(vertex), end = starts(vertex + 1); edge < end; ++edge) {
      const int other_end = starts(targets(edge) + 1);
      for (int own = edge + 1, other = starts(targets(edge)); own < end && other < other_end;) {
        const int a = targets(own);
        const int b = targets(other);
        count += a == b ? 1 : 0;
        own += a <= b ? 1 : 0;
        other += b <= a ? 1 : 0;
      }
    }
    counts(vertex) = count;
  }
};

/// Looks each pair of targets up by bisection, which suits a vertex with few edges to vertices with many.
struct SearchLists : OrientedGraph {
  KOKKOS_FUNCTION void operator()(std::int64_t vertex) const {
    std::int64_t count = 0;
    for (int edge = starts(vertex), end = starts(vertex + 1); edge < end; ++edge) {
      const int first = starts(targets(edge));
      const int size = starts(targets(edge) + 1) - first;
      for (int own = edge + 1; own < end && size > 0; ++own) {
        int at = first;
        for (int left = size; left > 1; left -= left / 2)
          at += targets(at + left / 2) <= targets(own) ? left / 2 : 0;
        count += targets(at) == targets(own) ? 1 : 0;
      }
    }
    counts(vertex) = count;
  }
};

/// Marks the vertex's targets in a table of its thread's. For the host only.
struct MarkTargets : OrientedGraph {
  void operator()(std::int64_t begin, std::int64_t end) const {
    thread_local std::vector<std::uint8_t> table;
    if (table.size() < starts.size()) table.resize(starts.size());
    std::uint8_t* const marks = table.data();
    const int* const first = starts.data();
    const int* const target = targets.data();
    for (std::int64_t vertex = begin; vertex < end; ++vertex) {
      const int* const own = target + first[vertex];
      const int* const own_end = target + first[vertex + 1];
      std::int64_t count = 0;
      for (const int* edge = own; edge < own_end; ++edge) marks[*edge] = 1;
      for (const int* edge = own; edge + 1 < own_end; ++edge) {
        for (int other = first[*edge]; other < first[*edge + 1]; ++other) count += marks[target[other]];
      }
      for (const int* edge = own; edge < own_end; ++edge) marks[*edge] = 0;
      counts(vertex) = count;
    }
  }
};

}  // namespace glinda::sparse

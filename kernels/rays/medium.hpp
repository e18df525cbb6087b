#pragma once

#include <cstdint>
#include <vector>

#include "kernels/rays/atmosphere.hpp"

namespace glinda::rays {

/// The ray equations are simplest in 1 / c and u / c.
struct Air {
  double slowness = 0;
  double mach = 0;
  double cross_mach = 0;
};

/// Where rays start, and what a ray needs to know about that place.
struct Source {
  double height_m = 0;
  /// The node at or below the source; never the top one.
  std::int64_t node_below = 0;
  Air air;
  /// The air one height tolerance below and above, to tell a ray that never leaves that band.
  Air below;
  Air above;
};

/// An atmosphere laid out for tracing: thin layers between nodes, and a binary tree of slabs over them.
/// A slab is 2^k aligned layers. It is described by a parabola, and by how far the true air strays from that,
/// so a ray can bound its error in crossing a slab without visiting the kinks inside it.
class Medium {
 public:
  /// Columns of a row of nodes() and of slabs().
  enum NodeColumn { height, slowness, mach, cross_mach };
  enum SlabColumn { slowness_bulge, mach_bulge, cross_mach_bulge, residual };
  static constexpr std::int64_t row_length = 4;

  static constexpr double height_tolerance_m = 0.1;
  static constexpr std::int64_t max_layers = std::int64_t{1} << 22;

  /// Throws std::invalid_argument, naming the cause, if the atmosphere cannot be traced.
  explicit Medium(const Atmosphere& atmosphere);

  /// Throws std::invalid_argument if the height is outside the atmosphere.
  Source source_at(double height_m) const;
  /// Never the top node.
  std::int64_t node_below(double height_m) const;
  Air air_at(double height_m) const;

  const std::vector<double>& nodes() const { return nodes_; }
  /// The slab between nodes a and b has row a + b.
  const std::vector<double>& slabs() const { return slabs_; }
  std::int64_t top_node() const { return top_node_; }
  double top_m() const { return node(top_node_, height); }

 private:
  double node(std::int64_t index, NodeColumn column) const { return nodes_[index * row_length + column]; }
  void add_node(const Level& level);
  void describe_slab(std::int64_t low, std::int64_t high, double max_horizontal_slowness);

  std::vector<double> nodes_;
  std::vector<double> slabs_;
  std::int64_t top_node_ = 0;
};

}  // namespace glinda::rays

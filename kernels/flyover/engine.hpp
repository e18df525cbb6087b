#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "kernels/flyover/lattice.hpp"

namespace glinda::flyover {

/// Runs a flyover's loops, with Glinda or as plain Kokkos loops. Nothing else of the flyover includes Kokkos,
/// which must be initialised for as long as this lives.
class Engine {
 public:
  explicit Engine(bool baseline);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  /// On the host's threads.
  void for_each(std::string_view label, std::size_t count, const std::function<void(std::size_t)>& body);

  /// The sky that the flights from now on go through.
  void load(const Sky& sky);
  /// Traces all that the spokes wait for, and all that they ask for after it.
  void trace(std::span<Spoke> spokes);
  /// Takes one flight to the end of its leg in short steps, and adds their ends to `points`.
  void follow(Flight& flight, std::vector<Vector>& points) const;

  /// The exposures of the grid's points, which start at zero.
  std::span<Exposure> start_footprint(const Grid& grid);
  /// Adds the sound of some source positions to the exposures [begin, end).
  void add_to_footprint(const Grid& grid, int bearings, std::span<const Lattice> lattices,
                        std::span<const LatticeNode> nodes, std::size_t begin, std::size_t end);

  /// All that have run a part of any loop.
  std::string devices() const;

 private:
  struct Data;
  std::unique_ptr<Data> data_;
};

/// Sums a receiver's history, and fills in its slow levels.
Exposure weigh_in_time(std::span<Heard> history);

}  // namespace glinda::flyover

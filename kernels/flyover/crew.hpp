#pragma once

#include <functional>
#include <span>
#include <vector>

#include "kernels/flyover/lattice.hpp"

namespace glinda::flyover {

/// The processes that share a flyover, of which the first gets the result. All make the same calls.
/// This class is a crew of one, so that the flyover itself knows nothing of MPI.
class Crew {
 public:
  /// Items of one task cost about what those in the same place did the time before.
  enum class Task { receivers, lattices };
  /// Does the items [begin, end).
  using Work = std::function<void(std::size_t begin, std::size_t end)>;

  Crew() = default;
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  virtual ~Crew() = default;

  virtual std::size_t size() const { return 1; }
  virtual bool is_first() const { return true; }

  /// Gives each process one range of `count` items, in the order of the processes.
  virtual void divide(Task /*task*/, std::size_t count, const Work& work) { work(0, count); }
  /// The same for the points of the grid, each of which takes its sums along to whoever has it next.
  virtual void divide(std::span<Exposure> points, const Work& work) { work(0, points.size()); }

  // These join what the processes have, in their order.
  virtual std::vector<Heard> to_first(std::vector<Heard> own) { return own; }
  virtual std::vector<LatticeNode> to_all(std::vector<LatticeNode> own) { return own; }
  /// Completes the first process's footprint, count of rays and list of devices.
  virtual void conclude(Result& /*result*/) {}
};

}  // namespace glinda::flyover

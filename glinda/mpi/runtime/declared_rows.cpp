#include <algorithm>

#include "glinda/mpi/rank_group.hpp"
#include "glinda/runtime/regions.hpp"

namespace glinda::detail {
namespace {

/// Unlike a Collector, it keeps the promise of a View whose rows are interleaved in memory.
class RowFinder final : public Binder {
 public:
  RowFinder(bool only_written, std::vector<Rows>& rows) : only_written_(only_written), rows_(rows) {}

  Binding bind(const Declaration& memory) override {
    if (memory.promise != Promise::by_row || (only_written_ && memory.access != Access::writes))
      return {memory.data};
    found = true;
    const auto is_same = [&](const Rows& other) {
      return other.memory.data == memory.data && other.memory.cell_bytes == memory.cell_bytes &&
             other.memory.extents == memory.extents && other.memory.strides == memory.strides;
    };
    if (std::ranges::none_of(rows_, is_same)) rows_.push_back({memory, describe(memory)});
    return {memory.data};
  }

  bool found = false;

 private:
  bool only_written_;
  std::vector<Rows>& rows_;
};

}  // namespace

void list_declared_rows(Declares handles, bool only_written, std::vector<Rows>& rows) {
  RowFinder finder(only_written, rows);
  handles(finder);
  if (finder.found) return;
  throw Error(std::string("an argument is no View, and holds no handle that ") +
              (only_written ? "writes" : "is") + " by_row() on a View with any cells");
}

}  // namespace glinda::detail

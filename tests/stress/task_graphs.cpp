#include "tests/stress/task_graphs.hpp"

#include "glinda/pool.hpp"
#include "tests/stress/bodies.hpp"
#include "tests/stress/compare.hpp"

namespace glinda::stress {
namespace {

/// Gives another result if two tasks on one array swap places.
KOKKOS_INLINE_FUNCTION Index mixed(Index old, Index other, Index rounds) {
  for (Index round = 0; round <= rounds; ++round) old = (old * 31 + other + 1) % 1'000'003;
  return old;
}

struct Mix {
  Reads<HostView<Index>> from;
  WritesByRow<HostView<Index>> to;
  Index rounds;
  KOKKOS_FUNCTION void operator()(Index i) const { to(i) = mixed(to(i), from(from.size() - 1 - i), rounds); }
};

struct Scatter {
  ReadsByRow<HostView<Index>> from;
  Accumulates<HostView<Index>> to;
  KOKKOS_FUNCTION void operator()(Index i) const { Kokkos::atomic_add(&to(i / 4), from(i) % 1000); }
};

struct Total {
  ReadsByRow<HostView<Index>> from;
  KOKKOS_FUNCTION void operator()(Index i, Index& total) const { total += from(i); }
};

PoolOptions random_options(Random& random) {
  PoolOptions options;
  options.placement = std::array{earliest_finish(), first_free(), round_robin()}.at(random() % 3);
  options.together = std::array{options.together, Together::always, Together::never}.at(random() % 3);
  if (random() % 4 == 0) options.max_pending = 1 + random() % 8;
  return options;
}

/// A few arrays, each with a twin on which every task is also run at once, serially.
class Graph {
 public:
  explicit Graph(Random& random) : random_(random), pool_(random_options(random)) {
    for (std::size_t array = 0; array < views_.size(); ++array) {
      views_.at(array) = HostView<Index>("array", size_);
      twins_.at(array).resize(size_);
    }
  }

  void add_task() {
    const std::size_t source = random_() % views_.size();
    const std::size_t target = (source + 1 + random_() % (views_.size() - 1)) % views_.size();
    // Parts of arrays overlap in every way.
    const Index count = random_() % 2 == 0 ? size_ : below(size_ + 1);
    const auto [from, from_twin] = part_of(source, count);
    const auto [to, to_twin] = part_of(target, count);
    const Deadline deadline =
        random_() % 4 == 0 ? Deadline{std::chrono::microseconds(below(5000))} : Deadline{};
    const auto range = partition(Kokkos::RangePolicy<Host, Kokkos::IndexType<Index>>(0, count));
    const Index rounds = below(20) == 0 ? 40 : 0;
    const Index kind = below(4);
    if (kind == 0) {
      Index total = 0;
      for (Index i = 0; i < count; ++i) total += from_twin[i];
      totals_.emplace_back(
          pool_.parallel_reduce<Index>("total", range.anywhere(), Total{reads(from).by_row()}, deadline),
          total);
    } else if (kind == 1) {
      for (Index i = 0; i < count; ++i) to_twin[i / 4] += from_twin[i] % 1000;
      pool_.parallel_for("scatter", range.anywhere(), Scatter{reads(from).by_row(), accumulates(to)},
                         deadline);
    } else {
      for (Index i = 0; i < count; ++i) to_twin[i] = mixed(to_twin[i], from_twin[count - 1 - i], rounds);
      const Mix mix{reads(from), writes(to).by_row(), rounds};
      const Future<> done = kind == 2 ? pool_.parallel_for("mix", range, mix, deadline)
                                      : pool_.parallel_for("mix anywhere", range.anywhere(), mix, deadline);
      if (below(10) > 0) return;
      done.get();
      compare("a task's array", to.data(), {to_twin, to.size()});
    }
  }

  void check() {
    for (const auto& [future, expected] : totals_) {
      const Index total = future.get();
      compare("a task's total", &total, {&expected, 1});
    }
    pool_.wait();
    for (std::size_t array = 0; array < views_.size(); ++array)
      compare("a pool's array", views_.at(array).data(), twins_.at(array));
  }

 private:
  Index below(Index limit) { return static_cast<Index>(random_() % limit); }

  std::pair<HostView<Index>, Index*> part_of(std::size_t array, Index count) {
    const Index first = below(size_ - count + 1);
    return {Kokkos::subview(views_.at(array), std::pair(first, first + count)),
            twins_.at(array).data() + first};
  }

  Random& random_;
  Index size_ = 1 + below(max_elements >> below(16));
  std::array<HostView<Index>, 5> views_;
  std::array<std::vector<Index>, 5> twins_;
  std::vector<std::pair<Future<Index>, Index>> totals_;
  Pool pool_;
};

}  // namespace

int check_random_graph(Random& random) {
  Graph graph(random);
  const int tasks = 1 + static_cast<int>(random() % 40);
  try {
    for (int task = 0; task < tasks; ++task) graph.add_task();
    graph.check();
  } catch (const Error& error) {
    // A task that the pinned settings leave no way to run fails, and takes others with it.
    if (!is_refused_by_settings(error)) throw;
    return 0;
  }
  return tasks;
}

}  // namespace glinda::stress

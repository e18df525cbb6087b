#include "glinda/mpi/rank_group.hpp"

#include <climits>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "glinda/detail/loop.hpp"
#include "glinda/mpi/runtime/node_roles.hpp"
#include "glinda/mpi/runtime/staging.hpp"
#include "glinda/mpi/runtime/transfer.hpp"
#include "glinda/runtime/clock.hpp"
#include "glinda/runtime/kokkos_glue.hpp"
#include "glinda/runtime/survey.hpp"
#include "partitioner/cluster/balancer.hpp"

namespace glinda::detail {
namespace {

using cluster::PackedReport;

/// A review's first calls are surveyed: enough for each loop of a time step. A survey holds up a loop's own
/// tuning.
constexpr int most_surveys = 16;
/// One rank plans for all, because unlike nodes might not round alike.
constexpr int planner = 0;

template <class Value>
void broadcast(const Channel& channel, std::span<Value> values) {
  MPI_Bcast(values.data(), static_cast<int>(values.size_bytes()), MPI_BYTE, planner, channel.communicator());
}

}  // namespace

class RankGroup::State {
 public:
  State(MPI_Comm communicator, std::int64_t elements, const std::function<double(std::int64_t)>& cost,
        const KokkosServices& kokkos)
      : channel(communicator), size(elements), kokkos_(kokkos) {
    PackedReport hint;
    channel.agree("making a Distribution", [&](Channel::Note& note) {
      if (!kokkos_is_running()) throw Error("Kokkos is not initialised");
      if (size < 0 || size > std::int64_t{1} << 62)
        throw Error("the size must be from 0 to 2^62, but is " + std::to_string(size));
      note.details = " of " + std::to_string(size) + " elements" + (cost ? " with costs" : "");
      shares = cluster::equal_shares(size, channel.ranks());
      balance.throughputs.assign(shares.size(), 1.0 / channel.ranks());
      reports_.resize(channel.rank() == planner ? shares.size() : 0);
      if (cost && channel.ranks() > 1) hint = {0, cluster::shape_of_hint(own(), cost)};
    });
    assign_node_roles(channel, kokkos);
    plan("making a Distribution", hint, [&] { start_balancer(); });
    broadcast<Range>(channel, shares);
  }

  void run(std::string_view label, bool one_loop, std::size_t value_bytes, FunctionRef<void()> work) {
    const Channel::Times times = channel.agree("loop '" + std::string(label) + "'", [&](Channel::Note& note) {
      if (value_bytes > INT_MAX) throw Error("a reduction's value must be smaller than 2 GiB");
      if (value_bytes > 0) note.details = " with a result of " + std::to_string(value_bytes) + " bytes";
      std::optional<Survey> survey;
      if (one_loop && channel.ranks() > 1 && verdict_.review.wants_shapes && calls_ < most_surveys)
        survey.emplace();
      const double start = now();
      work();
      note.seconds = now() - start;
      tally_.add(note.seconds, survey ? survey->profile : CostProfile(), own().size());
    });
    ++calls_;
    idle_seconds_ += times.most - times.least;
  }

  bool rebalance(ListsRows list) {
    constexpr std::string_view call = "rebalance()";
    const bool reviews = calls_ > 0 && channel.ranks() > 1 && idle_seconds_ >= verdict_.patience_seconds;
    PackedReport report;
    std::vector<Rows> arrays;
    channel.agree(call, [&](Channel::Note& note) {
      arrays = checked(list, note);
      if (reviews) report = tally_.report();
    });
    if (!reviews) return false;

    cluster::Shares next = review(report, arrays);
    if (!verdict_.review.moved) return false;
    const double seconds = arrays.empty() ? 0 : transfer(channel, call, arrays, {shares, next}, kokkos_);
    // The time of a smaller move is mostly latency.
    if (const double bytes = price_.bytes(shares, next); bytes > 1e6)
      price_.seconds_per_byte = seconds / bytes;
    shares = std::move(next);
    ++balance.moves;
    return true;
  }

  void gather(int root, ListsRows list) {
    std::vector<Rows> arrays;
    channel.agree("gather()", [&](Channel::Note& note) {
      check_root(root, note);
      arrays = checked(list, note);
    });
    bring_to(root, "gather()", arrays, shares);
  }

  void collect(int root, ListsRows list) {
    std::vector<Rows> arrays;
    cluster::Shares held;
    channel.agree("collect()", [&](Channel::Note& note) {
      check_root(root, note);
      list(arrays);
      note.details += ", with values of " + std::to_string(arrays[0].memory.cell_bytes) + " bytes";
      held.resize(shares.size());
    });
    const Range count{0, arrays[0].memory.extents[0]};
    MPI_Allgather(&count, sizeof(Range), MPI_BYTE, held.data(), sizeof(Range), MPI_BYTE,
                  channel.communicator());
    for (std::size_t rank = 1; rank < held.size(); ++rank)
      held[rank] = {held[rank - 1].end, held[rank - 1].end + held[rank].size()};
    bring_to(root, "collect()", arrays, held);
  }

  Channel channel;
  std::int64_t size;
  cluster::Shares shares;
  mpi::Balance balance;

 private:
  /// What the planner tells the others after a review.
  struct Verdict {
    cluster::Review review;
    /// The next review waits until the ranks have idled for so long.
    double patience_seconds = 0;
  };

  Range own() const { return shares[channel.rank()]; }

  /// Sends each rank's report to the planner, which then runs `step`.
  void plan(std::string_view call, const PackedReport& report, FunctionRef<void()> step) {
    MPI_Gather(&report, sizeof(report), MPI_BYTE, reports_.data(), sizeof(report), MPI_BYTE, planner,
               channel.communicator());
    channel.agree(call, [&](Channel::Note&) {
      if (channel.rank() == planner) step();
    });
  }

  void start_balancer() {
    std::vector<Segment> hint;
    for (std::size_t rank = 0; rank < shares.size(); ++rank) {
      cluster::shift(reports_[rank].segments, shares[rank].begin);
      std::ranges::copy(reports_[rank].segments, std::back_inserter(hint));
    }
    if (!tuning_enabled({})) return;
    shares = balancer_.emplace(size, channel.ranks(), CostProfile(std::move(hint))).shares();
  }

  /// Returns the shares to be, which hold only once the data has moved.
  cluster::Shares review(const PackedReport& report, std::span<const Rows> arrays) {
    price_.moving_bytes = price_.staying_bytes = 0;
    for (const Rows& rows : arrays) {
      const auto bytes = static_cast<double>(row_bytes(rows.memory));
      price_.moving_bytes += bytes;
      price_.staying_bytes += rows.resized ? bytes : 0;
    }
    cluster::Shares next = shares;
    plan("rebalance()", report, [&] { judge(next); });
    broadcast(channel, std::span(&verdict_, 1));
    broadcast<double>(channel, balance.throughputs);
    if (verdict_.review.moved) broadcast<Range>(channel, next);

    ++balance.reviews;
    balance.seconds = verdict_.review.seconds;
    balance.best_seconds = verdict_.review.best_seconds;
    balance.move_seconds = verdict_.review.move_seconds;
    tally_ = {};
    calls_ = 0;
    idle_seconds_ = 0;
    return next;
  }

  /// The planner's part of a review.
  void judge(cluster::Shares& next) {
    if (!balancer_) {
      verdict_ = {{.wants_shapes = false}, HUGE_VAL};
      return;
    }
    const double start = now();
    std::vector<cluster::Report> reports(reports_.size());
    std::ranges::transform(reports_, reports.begin(), &PackedReport::unpacked);
    balancer_->restore(shares);
    verdict_.review = balancer_->review(reports, calls_, price_);
    next = balancer_->shares();
    const std::vector<double>& speeds = balancer_->speeds();
    const double all = std::accumulate(speeds.begin(), speeds.end(), 0.0);
    std::ranges::transform(speeds, balance.throughputs.begin(), [all](double speed) { return speed / all; });
    // Reviews then cost a fraction of the idling that they might cure. Of two, one may have lost its core.
    constexpr double messages_seconds = 25e-6;
    const double seconds = now() - start;
    verdict_.patience_seconds =
        8 * (std::min(seconds, std::exchange(judging_seconds_, seconds)) + messages_seconds);
  }

  std::vector<Rows> checked(ListsRows list, Channel::Note& note) const {
    std::vector<Rows> arrays;
    if (size > 0) list(arrays);
    for (const Rows& rows : arrays) {
      const std::int64_t needed = rows.resized ? own().size() : size;
      if (rows.resized ? rows.memory.extents[0] != needed : rows.memory.extents[0] < needed) {
        throw Error(
            rows.name + " has " + std::to_string(rows.memory.extents[0]) + " rows, but " +
            (rows.resized ? "this rank's share has " : "without local() it needs one for each of the ") +
            std::to_string(needed) + " elements");
      }
      note.details += (rows.resized ? ", with local rows of " : ", with rows of ") +
                      std::to_string(row_bytes(rows.memory)) + " bytes";
    }
    return arrays;
  }

  void check_root(int root, Channel::Note& note) const {
    if (root < mpi::every_rank || root >= channel.ranks())
      throw Error("the root is " + std::to_string(root) + ", but there are " +
                  std::to_string(channel.ranks()) + " ranks");
    if (root != mpi::every_rank) note.details = " on rank " + std::to_string(root);
  }

  void bring_to(int root, std::string_view call, std::span<const Rows> arrays, const cluster::Shares& held) {
    const Range all{0, held.back().end};
    std::vector<Range> wanted(held.size(), root == mpi::every_rank ? all : Range{});
    if (root != mpi::every_rank) wanted[root] = all;
    transfer(channel, call, arrays, {held, wanted}, kokkos_);
  }

  KokkosServices kokkos_;
  cluster::Tally tally_;
  // These are the same on all ranks, which therefore agree on when to review.
  std::int64_t calls_ = 0;
  double idle_seconds_ = 0;
  Verdict verdict_;
  cluster::MovePrice price_;
  // Only the planner has these. With tuning off there is no balancer, and the shares stay equal.
  std::vector<PackedReport> reports_;
  std::optional<cluster::Balancer> balancer_;
  double judging_seconds_ = 0;
};

RankGroup::RankGroup(MPI_Comm communicator, std::int64_t size,
                     const std::function<double(std::int64_t)>& cost, const KokkosServices& kokkos)
    : state_(std::make_unique<State>(communicator, size, cost, kokkos)) {}
RankGroup::RankGroup(RankGroup&& other) noexcept = default;
RankGroup& RankGroup::operator=(RankGroup&& other) noexcept = default;
RankGroup::~RankGroup() = default;

int RankGroup::rank() const { return state_->channel.rank(); }
int RankGroup::ranks() const { return state_->channel.ranks(); }
std::int64_t RankGroup::size() const { return state_->size; }
const mpi::Balance& RankGroup::balance() const { return state_->balance; }

mpi::Share RankGroup::share(int rank) const {
  if (rank < 0 || rank >= ranks()) throw Error("a Distribution has no rank " + std::to_string(rank));
  return {state_->shares[rank].begin, state_->shares[rank].end};
}

int RankGroup::owner(std::int64_t element) const {
  if (element < 0 || element >= size())
    throw Error("a Distribution has no element " + std::to_string(element));
  return static_cast<int>(std::ranges::upper_bound(state_->shares, element, {}, &Range::end) -
                          state_->shares.begin());
}

void RankGroup::together(FunctionRef<void()> step) {
  state_->channel.agree("together()", [step](Channel::Note&) { step(); });
}

void RankGroup::run(std::string_view label, bool one_loop, std::size_t value_bytes,
                    FunctionRef<void()> work) {
  state_->run(label, one_loop, value_bytes, work);
}

void RankGroup::join(void* value, std::size_t bytes, FunctionRef<void(const void*, void*)> join) {
  if (ranks() > 1 && bytes > 0) state_->channel.reduce(value, bytes, join);
}

bool RankGroup::rebalance(ListsRows list) { return state_->rebalance(list); }
void RankGroup::gather(int root, ListsRows list) { state_->gather(root, list); }
void RankGroup::collect(int root, ListsRows list) { state_->collect(root, list); }

}  // namespace glinda::detail

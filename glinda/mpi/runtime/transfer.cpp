#include "glinda/mpi/runtime/transfer.hpp"

#include <climits>
#include <cstring>

#include "glinda/mpi/runtime/staging.hpp"
#include "glinda/runtime/clock.hpp"
#include "partitioner/cluster/shares.hpp"

namespace glinda::detail {
namespace {

using cluster::overlap;

/// The parts of `range` before and after `other`.
std::array<Range, 2> outside(Range range, Range other) {
  if (overlap(range, other).size() == 0) return {range, {}};
  return {overlap(range, {range.begin, other.begin}), overlap(range, {other.end, range.end})};
}

/// One array's move, as one rank sees it.
class Shipment {
 public:
  /// Does all that may fail before the rows are sent.
  Shipment(const Rows& source, const Route& route, int rank, const KokkosServices& kokkos)
      : route_(route),
        rank_(rank),
        held_(route.held[rank]),
        wanted_(route.wanted[rank]),
        is_local_(source.resized),
        goes_everywhere_(route.wanted.size() > 1 && overlap(route.wanted[0], route.wanted[1]).size() > 0),
        row_bytes_(row_bytes(source.memory)),
        target_(is_local_ ? source.resized(wanted_.size()) : source),
        outgoing_(source.memory, is_local_ ? held_.begin : 0, held_, kokkos),
        incoming_(target_.memory, is_local_ ? wanted_.begin : 0, wanted_, kokkos) {
    if (goes_everywhere_ && (wanted_.size() > INT_MAX || row_bytes_ > INT_MAX))
      throw Error(source.name +
                  " is too large to gather on every rank: the limit is 2^31 - 1 rows, each under 2 GiB");
    for (const Range& leaving : outside(held_, wanted_)) outgoing_.load(leaving);
    const Range kept = overlap(held_, wanted_);
    if (kept.size() == 0 || row_bytes_ == 0 || !(is_local_ || goes_everywhere_)) return;
    outgoing_.load(kept);
    if (incoming_.at(kept.begin) != outgoing_.at(kept.begin))
      std::memcpy(incoming_.at(kept.begin), outgoing_.at(kept.begin), kept.size() * row_bytes_);
  }

  void exchange(MPI_Comm communicator) const {
    if (row_bytes_ > 0) goes_everywhere_ ? exchange_with_all(communicator) : exchange_in_pairs(communicator);
  }

  void unload() const {
    for (const Range& arrived : outside(wanted_, is_local_ ? Range{} : held_)) incoming_.store(arrived);
  }

  void adopt() const {
    if (is_local_) target_.adopt();
  }

 private:
  void exchange_with_all(MPI_Comm communicator) const {
    std::vector<int> counts;
    std::vector<int> starts;
    for (const Range& share : route_.held) {
      counts.push_back(static_cast<int>(share.size()));
      starts.push_back(static_cast<int>(share.begin));
    }
    const BlockType row(row_bytes_);
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, incoming_.at(0), counts.data(), starts.data(),
                   row.get(), communicator);
  }

  void exchange_in_pairs(MPI_Comm communicator) const {
    std::vector<MPI_Request> requests;
    // MPI counts in an int. Messages between two ranks are matched in the order of their sending.
    const auto post = [&](auto operation, const Staging& staging, Range rows, int peer) {
      constexpr std::size_t most_bytes = 1U << 30U;
      const std::size_t bytes = rows.size() * row_bytes_;
      for (std::size_t done = 0; done < bytes; done += most_bytes) {
        operation(staging.at(rows.begin) + done, static_cast<int>(std::min(most_bytes, bytes - done)),
                  MPI_BYTE, peer, 0, communicator, &requests.emplace_back());
      }
    };
    for (int peer = 0; peer < std::ssize(route_.held); ++peer) {
      if (peer == rank_) continue;
      post(MPI_Irecv, incoming_, overlap(route_.held[peer], wanted_), peer);
      post(MPI_Isend, outgoing_, overlap(held_, route_.wanted[peer]), peer);
    }
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  }

  Route route_;
  int rank_;
  Range held_;
  Range wanted_;
  bool is_local_;
  bool goes_everywhere_;
  std::size_t row_bytes_;
  Rows target_;
  Staging outgoing_;
  Staging incoming_;
};

}  // namespace

double transfer(Channel& channel, std::string_view call, std::span<const Rows> arrays, const Route& route,
                const KokkosServices& kokkos) {
  const double start = now();
  std::vector<Shipment> shipments;
  channel.agree(call, [&](Channel::Note&) {
    kokkos.fence();
    for (const Rows& rows : arrays) shipments.emplace_back(rows, route, channel.rank(), kokkos);
  });
  for (const Shipment& shipment : shipments) shipment.exchange(channel.communicator());
  const Channel::Times times = channel.agree(call, [&](Channel::Note& note) {
    for (const Shipment& shipment : shipments) shipment.unload();
    note.seconds = now() - start;
  });
  for (const Shipment& shipment : shipments) shipment.adopt();
  return times.most;
}

}  // namespace glinda::detail

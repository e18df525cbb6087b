#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

#include "partitioner/schedule.hpp"

namespace glinda::detail {

/// The tickets that each worker has left. An owner takes from the front of its queue and thieves from the
/// back, each with one atomic operation on that queue's own cache line: no counter is shared by all.
/// Only tickets pass through here, and the kernel's end orders the results, so all operations are relaxed.
class WorkQueues {
 public:
  void reset(std::span<const Tickets> queues) {
    if (slots_.size() < queues.size()) slots_ = std::vector<Slot>(queues.size());
    for (std::size_t queue = 0; queue < queues.size(); ++queue)
      refill(static_cast<int>(queue), queues[queue]);
  }

  Tickets peek(int queue) const { return unpack(slots_[queue].tickets.load(std::memory_order_relaxed)); }

  /// For the owner only. Leaves the front past the back if the queue is empty, which still reads as empty.
  bool take_one(int queue, Ticket& ticket) {
    const Tickets before = unpack(slots_[queue].tickets.fetch_add(1, std::memory_order_relaxed));
    ticket = before.begin;
    return before.size() > 0;
  }

  /// For the owner only, and only when the queue is empty.
  void refill(int queue, Tickets tickets) {
    slots_[queue].tickets.store(pack(tickets), std::memory_order_relaxed);
  }

  /// Takes `share` of what is left, rounded up.
  Tickets take_front(int queue, double share) { return take(queue, share, true); }
  Tickets take_back(int queue, double share) { return take(queue, share, false); }

  static Ticket portion(Tickets tickets, double share) {
    return tickets.size() - static_cast<Ticket>((1 - share) * tickets.size());
  }

 private:
  /// Two lines, because processors fetch them in pairs.
  struct alignas(128) Slot {
    std::atomic<std::uint64_t> tickets;
  };

  static std::uint64_t pack(Tickets tickets) { return std::uint64_t{tickets.end} << 32U | tickets.begin; }
  static Tickets unpack(std::uint64_t word) {
    return {static_cast<Ticket>(word), static_cast<Ticket>(word >> 32U)};
  }

  Tickets take(int queue, double share, bool from_front) {
    std::atomic<std::uint64_t>& slot = slots_[queue].tickets;
    std::uint64_t word = slot.load(std::memory_order_relaxed);
    while (true) {
      const Tickets all = unpack(word);
      if (all.size() == 0) return {};
      const Ticket cut = from_front ? all.begin + portion(all, share) : all.end - portion(all, share);
      const Tickets front{all.begin, cut};
      const Tickets back{cut, all.end};
      if (slot.compare_exchange_weak(word, pack(from_front ? back : front), std::memory_order_relaxed)) {
        return from_front ? front : back;
      }
    }
  }

  std::vector<Slot> slots_;
};

}  // namespace glinda::detail

#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "profiler/cost_profile.hpp"

namespace glinda {

/// The unit in which work is claimed and stolen. Tickets are numbered through all queues in running order.
using Ticket = std::uint32_t;

/// The tickets [begin, end).
struct Tickets {
  Ticket begin = 0;
  Ticket end = 0;

  Ticket size() const { return begin < end ? end - begin : 0; }
};

/// Neighbouring elements that are timed together, and handed out `grain` at a time.
struct Span : Range {
  std::int64_t grain = 1;
  Tickets tickets;

  Range elements(Tickets some) const {
    return {begin + (some.begin - tickets.begin) * grain,
            std::min(end, begin + (some.end - tickets.begin) * grain)};
  }
};

/// Which elements go where, and in what order: a queue for each host worker, then for each accelerator.
class Schedule {
 public:
  Schedule() = default;
  explicit Schedule(std::int64_t size) : size_(size) {}

  /// Later spans go into a new queue.
  void add_queue() { queues_.push_back({ticket_count(), ticket_count()}); }
  void add_span(Range range, std::int64_t grain);

  /// The number of elements that the schedule was made for.
  std::int64_t size() const { return size_; }
  const std::vector<Span>& spans() const { return spans_; }
  const std::vector<Tickets>& queues() const { return queues_; }

  std::size_t span_of(Ticket ticket) const;
  /// Appends the elements of the tickets, in running order.
  void ranges_of(Tickets tickets, std::vector<Range>& out) const;

 private:
  Ticket ticket_count() const { return spans_.empty() ? 0 : spans_.back().tickets.end; }

  std::int64_t size_ = 0;
  std::vector<Span> spans_;
  std::vector<Tickets> queues_;
};

}  // namespace glinda

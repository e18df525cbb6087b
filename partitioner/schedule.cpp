#include "partitioner/schedule.hpp"

namespace glinda {

void Schedule::add_span(Range range, std::int64_t grain) {
  if (range.size() <= 0) return;
  grain = std::clamp<std::int64_t>(grain, 1, range.size());
  const Ticket first = ticket_count();
  queues_.back().end = first + static_cast<Ticket>((range.size() - 1) / grain + 1);
  spans_.push_back({range, grain, {first, queues_.back().end}});
}

std::size_t Schedule::span_of(Ticket ticket) const {
  const auto span = std::ranges::upper_bound(spans_, ticket, {}, [](const Span& s) { return s.tickets.end; });
  return static_cast<std::size_t>(span - spans_.begin());
}

void Schedule::ranges_of(Tickets tickets, std::vector<Range>& out) const {
  for (std::size_t index = span_of(tickets.begin); tickets.size() > 0; ++index) {
    const Span& span = spans_[index];
    const Range range = span.elements({tickets.begin, std::min(tickets.end, span.tickets.end)});
    if (!out.empty() && out.back().end == range.begin) {
      out.back().end = range.end;
    } else {
      out.push_back(range);
    }
    tickets.begin = span.tickets.end;
  }
}

}  // namespace glinda

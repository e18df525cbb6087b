#include "partitioner/ranking.hpp"

#include <algorithm>

namespace glinda {

Ranking::Ranking(const CostProfile& profile) : segments_(profile.segments()) {
  std::ranges::stable_sort(segments_, {}, &Segment::cost);
  for (const Segment& segment : segments_) {
    first_rank_.push_back(first_rank_.back() + segment.size());
    work_below_.push_back(work_below_.back() + segment.work());
  }
}

Load Ranking::load(Range ranks) const {
  if (ranks.size() <= 0) return {};
  return {static_cast<double>(ranks.size()), work_below(ranks.end) - work_below(ranks.begin),
          segments_[segment_of(ranks.end - 1)].cost};
}

Ranking::Counts Ranking::counts(Range ranks) const {
  Counts counts(segments_.size());
  for (std::size_t i = 0; i < counts.size(); ++i) {
    counts[i] = std::max<std::int64_t>(
        0, std::min(ranks.end, first_rank_[i + 1]) - std::max(ranks.begin, first_rank_[i]));
  }
  return counts;
}

Split Ranking::divide(const std::vector<Counts>& counts) const {
  Split split{.devices = std::vector<std::vector<Segment>>(counts.size())};
  for (std::size_t i = 0; i < segments_.size(); ++i) {
    Segment rest = segments_[i];
    for (std::size_t device = 0; device < counts.size(); ++device) {
      const std::int64_t cut = rest.begin + counts[device][i];
      if (cut > rest.begin) split.devices[device].push_back({{rest.begin, cut}, rest.cost});
      rest.begin = cut;
    }
    if (rest.size() > 0) split.host.push_back(rest);
  }
  std::ranges::sort(split.host, {}, &Segment::begin);
  for (auto& segments : split.devices) std::ranges::sort(segments, {}, &Segment::begin);
  return split;
}

std::size_t Ranking::segment_of(std::int64_t rank) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(first_rank_, rank) - first_rank_.begin() - 1);
}

double Ranking::work_below(std::int64_t rank) const {
  if (rank == 0) return 0;
  const std::size_t segment = segment_of(rank - 1);
  return work_below_[segment] + static_cast<double>(rank - first_rank_[segment]) * segments_[segment].cost;
}

}  // namespace glinda

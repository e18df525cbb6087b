#include "glinda/runtime/pool/outlook.hpp"

#include <algorithm>

#include "glinda/runtime/clock.hpp"
#include "partitioner/deadlines.hpp"

namespace glinda::detail {
namespace {

/// The time that a task takes of all the devices that it may use, when they have others to run too.
double share_of_all(const TaskNode& node, const Places& places) {
  if (!node.traits.anywhere) return places.occupancy(node, host_place);
  double rate = 0;
  for (Place place = 0; place < places.all(); ++place)
    rate += places.is_permitted(place) ? 1 / places.occupancy(node, place) : 0;
  return 1 / rate;
}

}  // namespace

void set_due_times(std::span<TaskNode> nodes, const Places& places) {
  for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
    if (node->ended) continue;
    node->due = node->deadline;
    for (const TaskNode::Edge& edge : node->successors) {
      const TaskNode& successor = nodes[edge.to];
      if (std::isfinite(successor.due))
        node->due = std::min(node->due, successor.due - places.least_seconds(successor));
    }
  }
}

void predict_deadline(std::span<TaskNode> nodes, const Places& places) {
  set_due_times(nodes, places);
  const TaskNode& added = nodes.back();
  const double time = now();
  std::vector<double> earliest_start(nodes.size());
  std::vector<Demand> pending;
  bool all_timed = Places::is_timed(added);
  for (std::size_t index = 0; index + 1 < nodes.size(); ++index) {
    const TaskNode& node = nodes[index];
    if (node.ended || !std::isfinite(node.due)) continue;
    const bool timed = Places::is_timed(node);
    all_timed = all_timed && (timed || node.due > added.due);
    pending.push_back({node.due - time, timed ? share_of_all(node, places) : 0});
    const double end = earliest_start[index] + (timed ? places.least_seconds(node) : 0);
    for (const TaskNode::Edge& edge : node.successors)
      earliest_start[edge.to] = std::max(earliest_start[edge.to], end);
  }
  std::ranges::sort(pending, {}, &Demand::due);
  const bool timed = Places::is_timed(added);
  const Admission admission = admit(pending, {added.due - time, timed ? share_of_all(added, places) : 0});

  TaskReport& report = added.task->report;
  report.predicted_seconds =
      std::max(admission.end, earliest_start.back() + (timed ? places.least_seconds(added) : 0));
  if (report.predicted_seconds >= added.traits.deadline_seconds) {
    report.outlook = Outlook::missed;
  } else if (!all_timed) {
    report.outlook = Outlook::unknown;
  } else {
    report.outlook = admission.displaces ? Outlook::displaces_another : Outlook::met;
  }
}

}  // namespace glinda::detail

#include "glinda/runtime/pool/task_graph.hpp"

#include <algorithm>
#include <utility>

#include "glinda/runtime/clock.hpp"

namespace glinda::detail {
namespace {

class ExtentCollector final : public Binder {
 public:
  explicit ExtentCollector(std::vector<Extent>& extents) : extents_(extents) {}

  Binding bind(const Declaration& declaration) override {
    const Extent extent = Extent::of(declaration);
    // nvcc shows a handle again through a temporary, whose View will be gone.
    const bool seen = std::ranges::any_of(extents_, [&](const Extent& other) {
      return other.bytes == extent.bytes && other.operations == extent.operations;
    });
    if (!seen) extents_.push_back(extent);
    return {declaration.data};
  }

  void pass_over() override { saw_empty_view = true; }

  bool saw_empty_view = false;

 private:
  std::vector<Extent>& extents_;
};

}  // namespace

Extent Extent::of(const Declaration& declaration) {
  std::size_t own_bytes = declaration.cell_bytes;
  for (const std::int64_t extent : declaration.extents) own_bytes *= std::max<std::int64_t>(extent, 1);
  return {{declaration.data, declaration.data + declaration.bytes},
          declaration.access != Access::reads,
          declaration.host_accessible,
          own_bytes == declaration.bytes,
          declaration.promise == Promise::unchanging && declaration.host_accessible,
          declaration.view,
          declaration.operations};
}

TaskNode& TaskGraph::add(std::shared_ptr<Task> task, const TaskTraits& traits) {
  if (size_ == nodes_.size()) nodes_.emplace_back();
  TaskNode& node = nodes_[size_];
  node.extents.clear();
  node.successors.clear();
  ExtentCollector collector(node.extents);
  task->declare(collector);
  node.has_handles = collector.saw_empty_view || !node.extents.empty();
  task->slot = static_cast<int>(size_++);
  node.task = std::move(task);
  node.traits = traits;
  node.waiting_for = 0;
  node.ended = false;
  return node;
}

void TaskGraph::drop_last() { nodes_[--size_].task.reset(); }

void TaskGraph::add_edge(int from, int to, bool carries_data) {
  if (from < 0 || from == to || nodes_[from].ended) return;
  std::vector<TaskNode::Edge>& edges = nodes_[from].successors;
  if (!edges.empty() && edges.back().to == to) {
    edges.back().carries_data |= carries_data;
  } else {
    edges.push_back({to, carries_data});
    ++nodes_[to].waiting_for;
  }
}

void TaskGraph::link(int index) {
  TaskNode& node = nodes_[index];
  for (const Extent& extent : node.extents) {
    poison_.find(extent.bytes, [&](Bytes, const Poison& poison) {
      if (!poison.failure->reported) node.task->failure = poison.failure;
    });
    users_.cover(extent.bytes, [&](Bytes, Users& users) {
      add_edge(users.writer, index, true);
      if (!extent.written) return users.readers.push_back(index);
      for (const int reader : users.readers) add_edge(reader, index, false);
      users.readers.clear();
      users.writer = index;
    });
  }
}

void TaskGraph::link() {
  for (; linked_ < size_; ++linked_) {
    if (!nodes_[linked_].ended) link(static_cast<int>(linked_));
  }
}

void TaskGraph::end(TaskNode& node, FunctionRef<void(TaskNode&)> on_ready) {
  node.ended = true;
  node.task->report.missed_deadline =
      std::isfinite(node.deadline) && (node.task->failure || now() > node.deadline);
  just_ended_.push_back(node.task->slot);
  for (const TaskNode::Edge& edge : node.successors) {
    TaskNode& successor = nodes_[edge.to];
    if (edge.carries_data && node.task->failure) successor.task->failure = node.task->failure;
    if (--successor.waiting_for == 0 && on_ready) on_ready(successor);
  }
}

void TaskGraph::keep_failure(const TaskNode& node) {
  constexpr std::size_t max_failures = 4096;
  const std::shared_ptr<Failure>& failure = node.task->failure;
  if (node.account != nullptr) node.account->failures.push_back(failure);
  if (failure->reported) return;
  if (failures_.size() < max_failures && !node.task->report.device.empty()) failures_.push_back(failure);
  for (const Extent& extent : node.extents) {
    if (!extent.written) continue;
    const Poison poison{failure, extent.hold()};
    poison_.cover(extent.bytes, [&](Bytes, Poison& kept) { kept = poison; });
  }
}

void TaskGraph::retire() {
  for (const int index : just_ended_) {
    TaskNode& node = nodes_[index];
    if (node.task->failure) keep_failure(node);
    node.task->release();
    node.task->slot = -1;
    node.task.reset();
  }
  just_ended_.clear();
  while (first_pending_ < size_ && nodes_[first_pending_].ended) ++first_pending_;
  if (first_pending_ < size_) return;
  size_ = linked_ = first_pending_ = 0;
  users_.clear();
  forget_reported_failures();
}

void TaskGraph::forget_reported_failures() {
  std::erase_if(failures_, [](const auto& failure) { return failure->reported; });
  poison_.erase_if(
      [](Bytes, const Poison& poison) { return poison.failure->reported || poison.view.holders() == 1; });
}

std::shared_ptr<Failure> TaskGraph::take_failure() {
  poison_.clear();
  const auto failures = std::exchange(failures_, {});
  const auto first = std::ranges::find_if(failures, [](const auto& failure) { return !failure->reported; });
  return first == failures.end() ? nullptr : *first;
}

}  // namespace glinda::detail

#include "glinda/runtime/device_run.hpp"

#include <cstring>
#include <utility>

#include "glinda/runtime/clock.hpp"
#include "partitioner/simulator.hpp"

namespace glinda::detail {
namespace {

constexpr std::size_t max_partials_bytes = std::size_t{32} << 20U;

std::size_t aligned(std::size_t bytes) { return (bytes + 255) / 256 * 256; }

}  // namespace

std::int64_t DeviceRun::resident_threads() const {
  const std::size_t partial_bytes = std::max<std::size_t>(loop_.offload->partial_bytes, 1);
  return std::clamp<std::int64_t>(static_cast<std::int64_t>(max_partials_bytes / partial_bytes), 1,
                                  device_.traits().resident_threads);
}

bool DeviceRun::place(std::size_t max_ranges) {
  layout_.pieces = aligned(sizeof(*DeviceWork{}.items_refilled));
  layout_.order = layout_.pieces + aligned(max_ranges * sizeof(Piece));
  layout_.partials =
      layout_.order + (orders_.order != nullptr ? aligned(loop_.size * sizeof(*orders_.order)) : 0);
  return data_.place(layout_.partials + resident_threads() * loop_.offload->partial_bytes);
}

void DeviceRun::begin() {
  measurement_.start = now();
  data_.upload();
  if (orders_.order == nullptr) return;
  const DeviceData::Scratch scratch = data_.scratch();
  const std::size_t bytes = loop_.size * sizeof(*orders_.order);
  std::memcpy(scratch.pinned + layout_.order, orders_.order, bytes);
  device_.copy(scratch.device + layout_.order, scratch.pinned + layout_.order, bytes);
}

void DeviceRun::run_batch(std::vector<Range> positions) {
  if (positions.empty()) return;
  const DeviceData::Scratch scratch = data_.scratch();
  DeviceWork work{.resident_threads = resident_threads(),
                  .piece = {0, positions.front().begin},
                  .window = orders_.window,
                  .items_refilled = reinterpret_cast<unsigned long long*>(scratch.device),
                  .partials = scratch.device + layout_.partials,
                  .running_element = data_.running_element()};
  if (orders_.order != nullptr)
    work.order = reinterpret_cast<const std::uint16_t*>(scratch.device + layout_.order);
  auto* pieces = reinterpret_cast<Piece*>(scratch.pinned + layout_.pieces);
  for (const Range& range : positions) {
    pieces[work.piece_count++] = {work.items, range.begin};
    work.items += range.size();
  }
  if (work.piece_count > 1) {
    device_.copy(scratch.device + layout_.pieces, scratch.pinned + layout_.pieces,
                 positions.size() * sizeof(Piece));
    work.pieces = reinterpret_cast<const Piece*>(scratch.device + layout_.pieces);
  }
  if (form_.refill) device_.fill(scratch.device, std::byte{0}, sizeof(*work.items_refilled));
  data_.upload_rows(positions);
  if (data_.moved_bytes() > 0) device_.wait();  // So that copies are not timed as the kernel.

  const double start = now();
  loop_.offload->launch({orders_.name, form_, work, device_.traits().gpu,
                         [this](std::function<void()> kernel) { device_.emulate(std::move(kernel)); }},
                        data_);
  const std::size_t partial_bytes = loop_.offload->absorbs ? loop_.offload->partial_bytes : 0;
  const std::int64_t partials = std::min({work.items, work.resident_threads, max_device_partials});
  if (partial_bytes > 0)
    device_.copy(scratch.pinned + layout_.partials, work.partials, partials * partial_bytes);
  device_.wait();
  const double kernel_seconds = now() - start;

  if (partial_bytes > 0) call_data_.absorb(scratch.pinned + layout_.partials, partials);
  data_.download_rows(positions);
  measurement_.elements += work.items;
  measurement_.batches.push_back({std::move(positions), start, kernel_seconds});
}

void DeviceRun::end() {
  data_.download();
  measurement_.moved_bytes = static_cast<double>(data_.moved_bytes());
  measurement_.seconds = now() - measurement_.start;
}

void DeviceRun::run_all() {
  try {
    begin();
    run_batch({{0, loop_.size}});
    end();
  } catch (...) {
    accelerator_.drain_device();
    throw;
  }
}

std::vector<Range> DeviceRun::steal_from_host(const Schedule& schedule, WorkQueues& queues,
                                              const Trade& trade) const {
  const DeviceProfile& rates = trade.machine.accelerators[measurement_.accelerator].rates;
  const double share = rates.throughput / (rates.throughput + loop_.threads / rates.host_slowdown);
  std::vector<Range> left;
  std::vector<Range> wanted;
  for (int queue = 0; queue < loop_.threads; ++queue) {
    const Tickets tickets = queues.peek(queue);
    schedule.ranges_of(tickets, left);
    schedule.ranges_of({tickets.end - WorkQueues::portion(tickets, share), tickets.end}, wanted);
  }
  Machine machine = trade.machine;
  machine.accelerators[measurement_.accelerator].traffic.split_overlapped =
      0;  // Those bytes move in any case.
  const SplitTimes times =
      simulate_split(trade.profile.load(left), trade.profile.load(wanted), machine, measurement_.accelerator);
  std::vector<Range> loot;
  if (times.device >= times.host) return loot;
  for (int queue = 0; queue < loop_.threads; ++queue)
    schedule.ranges_of(queues.take_back(queue, share), loot);
  return loot;
}

std::vector<Range> DeviceRun::steal_from_accelerators(const Schedule& schedule, WorkQueues& queues,
                                                      const Trade& trade) const {
  const DeviceProfile& rates = trade.machine.accelerators[measurement_.accelerator].rates;
  std::vector<Range> loot;
  for (std::size_t victim = 0; victim < trade.machine.accelerators.size(); ++victim) {
    const int queue = loop_.threads + static_cast<int>(victim);
    const DeviceProfile& theirs = trade.machine.accelerators[victim].rates;
    const double share = rates.throughput / (rates.throughput + theirs.throughput);
    const Tickets tickets = queues.peek(queue);
    const auto load_of = [&](Tickets some) {
      std::vector<Range> ranges;
      schedule.ranges_of(some, ranges);
      return trade.profile.load(ranges);
    };
    if (rates.kernel_seconds(load_of({tickets.end - WorkQueues::portion(tickets, share), tickets.end})) <
        theirs.kernel_seconds(load_of(tickets)))
      schedule.ranges_of(queues.take_back(queue, share), loot);
  }
  return loot;
}

void DeviceRun::run_queue(const Schedule& schedule, WorkQueues& queues, const Trade* trade) {
  const int own = loop_.threads + static_cast<int>(measurement_.accelerator);
  // Holding work back costs one more launch and one more wait for a kernel's longest element.
  const auto share_to_take = [&] {
    if (trade == nullptr) return 1.0;
    std::vector<Range> left;
    schedule.ranges_of(queues.peek(own), left);
    const Load load = trade->profile.load(left);
    const DeviceProfile& rates = trade->machine.accelerators[measurement_.accelerator].rates;
    return load.work / rates.throughput > 50 * (rates.launch_seconds + load.longest * rates.latency) ? 0.5
                                                                                                     : 1.0;
  };
  begin();
  while (true) {
    std::vector<Range> positions;
    schedule.ranges_of(queues.take_front(own, share_to_take()), positions);
    if (positions.empty() && trade != nullptr) positions = steal_from_host(schedule, queues, *trade);
    if (positions.empty() && trade != nullptr) positions = steal_from_accelerators(schedule, queues, *trade);
    if (positions.empty()) break;
    run_batch(std::move(positions));
  }
  end();
}

}  // namespace glinda::detail

#include "glinda/runtime/call_data.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace glinda::detail {

class CallData::SideBinder final : public Binder {
 public:
  SideBinder(std::vector<Region>& regions, std::byte* Region::*side) : regions_(regions), side_(side) {}

  Binding bind(const Declaration& declaration) override {
    Region& region = *(std::ranges::upper_bound(regions_, declaration.data, std::less{}, &Region::data) - 1);
    const bool checked = side_ == &Region::device && region.check.running_element != nullptr;
    return {region.*side_ + (declaration.data - region.data), checked ? &region.check : nullptr};
  }

 private:
  std::vector<Region>& regions_;
  std::byte* Region::*side_;
};

void CallData::declare(const Loop& loop, Accelerator* gpu, Accelerator* accelerator) {
  offload_ = loop.offload;
  gpu_ = gpu;
  accelerator_ = accelerator;
  collector_.declarations.clear();
  offload_->declare_body(collector_);
  for (const Declaration& declaration : collector_.declarations) {
    const Range rows{offload_->first_index, offload_->first_index + offload_->elements};
    if (declaration.promise == Promise::by_row && (rows.begin < 0 || rows.end > declaration.extents[0])) {
      throw std::invalid_argument(describe(declaration) + " is by_row() and has " +
                                  std::to_string(declaration.extents[0]) + " rows, but the loop runs from " +
                                  std::to_string(rows.begin) + " to " + std::to_string(rows.end));
    }
  }
  join_overlaps(collector_.declarations);
  regions_.clear();
  for (const Declaration& declaration : collector_.declarations)
    static_cast<Declaration&>(regions_.emplace_back()) = declaration;
  if (gpu_ != nullptr) gpu_->resident_fetched.drop_unused();
  if (accelerator_ != nullptr) accelerator_->resident_copies.drop_unused();
}

Traffic CallData::traffic() const {
  Traffic traffic;
  for (const Region& region : regions_) {
    const auto bytes = static_cast<double>(region.bytes);
    const bool written = region.access != Access::reads;
    const double both_ways = region.promise == Promise::unchanging ? 0 : written ? 2 * bytes : bytes;
    const bool at_home = is_on_accelerator(region);
    (at_home ? traffic.host_only : traffic.device_only) += both_ways;
    if (!at_home) traffic.device_memory += bytes;
    if (region.promise == Promise::by_row) {
      (at_home ? traffic.per_host_element : traffic.per_device_element) +=
          both_ways / static_cast<double>(region.extents[0]);
    } else {
      (at_home ? traffic.split_serial : traffic.split_overlapped) += both_ways;
      if (written) traffic.split_serial += both_ways;  // The snapshot and the merge.
    }
  }
  return traffic;
}

bool CallData::moves_by_row() const {
  return std::ranges::any_of(regions_,
                             [](const Region& region) { return region.promise == Promise::by_row; });
}

bool CallData::allows_stealing() const {
  return std::ranges::none_of(regions_, [this](const Region& region) {
    return region.promise == Promise::by_row && is_on_accelerator(region);
  });
}

bool CallData::lives_on_accelerator() const {
  const Traffic bytes = traffic();
  return bytes.host_only > bytes.device_only;
}

bool CallData::has_host_copy(const Region& region) const {
  return !region.host_accessible && (uses_host(mode_) || !in_place(region));
}

bool CallData::returns_whole(const Region& region) const {
  return uses_device(mode_) && region.access != Access::reads && region.promise != Promise::by_row &&
         (uses_host(mode_) || !in_place(region));
}

bool CallData::is_compared(const Region& region) const {
  return mode_ == Mode::split && region.access == Access::writes && region.promise != Promise::by_row;
}

bool CallData::lay_out(Region& region) {
  const auto place_copy = [&](Arena& arena, Residents& residents, Residents::Copy*& resident,
                              std::byte*& side) {
    if (region.promise != Promise::unchanging) {
      side = arena.take(region.bytes, region.data);
      return true;
    }
    resident = residents.find_or_add(region);
    side = resident != nullptr ? resident->data : nullptr;
    return resident != nullptr;
  };
  region.host = region.device = region.data;
  region.resident_on_host = region.resident_on_device = nullptr;
  if (has_host_copy(region) &&
      !place_copy(gpu_->fetched, gpu_->resident_fetched, region.resident_on_host, region.host)) {
    return false;
  }
  if (has_device_copy(region) && !place_copy(accelerator_->copies, accelerator_->resident_copies,
                                             region.resident_on_device, region.device)) {
    return false;
  }
  const bool sent = has_device_copy(region) && region.access != Access::accumulates &&
                    (region.resident_on_device == nullptr || !region.resident_on_device->filled);
  if (sent || is_compared(region)) region.before = accelerator_->staging.take(region.bytes, region.data);
  if (returns_whole(region)) region.after = accelerator_->staging.take(region.bytes, region.data);
  if (uses_device(mode_) && region.promise == Promise::by_row) region.check = {running_element()};
  return true;
}

bool CallData::place(Mode mode, std::size_t scratch_bytes) {
  mode_ = mode;
  moved_bytes_ = 0;
  const std::array<Arena*, 3> arenas{gpu_ != nullptr ? &gpu_->fetched : nullptr,
                                     uses_device(mode) ? &accelerator_->copies : nullptr,
                                     uses_device(mode) ? &accelerator_->staging : nullptr};
  const auto all_arenas = [&](auto holds) {
    return std::ranges::all_of(arenas,
                               [&](Arena* arena) { return arena == nullptr || std::invoke(holds, *arena); });
  };
  while (true) {
    for (Arena* arena : arenas) {
      if (arena != nullptr) arena->restart();
    }
    if (!std::ranges::all_of(regions_, [this](Region& region) { return lay_out(region); })) return false;
    if (uses_device(mode))
      scratch_ = {accelerator_->copies.take(scratch_bytes), accelerator_->staging.take(scratch_bytes)};
    if (all_arenas(&Arena::fits)) break;
    if (!all_arenas(&Arena::grow)) return false;
  }
  if (uses_host(mode) &&
      std::ranges::any_of(regions_, [this](const Region& region) { return has_host_copy(region); })) {
    SideBinder host(regions_, &Region::host);
    offload_->bind_host(host);
  }
  if (uses_device(mode)) {
    SideBinder device(regions_, &Region::device);
    offload_->bind_device(device);
  }
  return true;
}

void CallData::for_rows(const Region& region, std::span<const Range> positions,
                        FunctionRef<void(std::size_t offset, std::size_t bytes)> piece) const {
  for (const Range& range : positions) {
    const Range rows{offload_->first_index + range.begin,
                     offload_->first_index + std::min(range.end, offload_->elements)};
    if (rows.size() > 0) for_each_piece(region, rows, piece);
  }
}

void CallData::copy_with_home(const Region& region, std::span<const Range> host_positions,
                              bool to_host) const {
  const auto copy = [&](std::size_t offset, std::size_t bytes) {
    gpu_->device->copy((to_host ? region.host : region.data) + offset,
                       (to_host ? region.data : region.host) + offset, bytes);
  };
  if (region.promise == Promise::by_row && in_place(region)) {
    for_rows(region, host_positions, copy);
  } else {
    copy(0, region.bytes);
  }
}

void CallData::fetch(std::span<const Range> host_positions) {
  bool queued = false;
  for (Region& region : regions_) {
    if (!has_host_copy(region)) continue;
    if (region.access == Access::accumulates && in_place(region)) {
      std::memset(region.host, 0, region.bytes);
    } else if (region.resident_on_host == nullptr || !std::exchange(region.resident_on_host->filled, true)) {
      copy_with_home(region, host_positions, true);
      queued = true;
    }
  }
  if (queued) gpu_->device->wait();
  for (const Region& region : regions_) {
    if (is_compared(region)) std::memcpy(region.before, region.host, region.bytes);
  }
}

void CallData::send(Region& region, std::size_t offset, std::size_t bytes) {
  // In pieces, so that one is on the bus while the next is being staged.
  constexpr std::size_t piece_bytes = std::size_t{1} << 20U;
  moved_bytes_ += bytes;
  for (const std::size_t end = offset + bytes; offset < end; offset += piece_bytes) {
    const std::size_t count = std::min(piece_bytes, end - offset);
    if (!is_compared(region)) std::memcpy(region.before + offset, region.host + offset, count);
    accelerator_->device->copy(region.device + offset, region.before + offset, count);
  }
}

void CallData::upload() {
  Device& device = *accelerator_->device;
  for (Region& region : regions_) {
    if (!has_device_copy(region)) continue;
    Residents::Copy* resident = region.resident_on_device;
    if (region.access == Access::accumulates) {
      device.fill(region.device, std::byte{0}, region.bytes);
    } else if (resident != nullptr && resident->filled) {
      if (device.is_emulated() && std::memcmp(region.device, region.host, region.bytes) != 0) {
        resident->filled = false;
        throw std::invalid_argument(describe(region) +
                                    " is unchanging(), but has changed since an earlier call");
      }
    } else if (region.promise != Promise::by_row) {
      send(region, 0, region.bytes);
      if (resident == nullptr) continue;
      device.wait();
      resident->filled = true;
    }
  }
}

void CallData::upload_rows(std::span<const Range> positions) {
  for (Region& region : regions_) {
    if (region.promise != Promise::by_row || !has_device_copy(region)) continue;
    for_rows(region, positions, [&](std::size_t offset, std::size_t bytes) { send(region, offset, bytes); });
  }
}

void CallData::download_rows(std::span<const Range> positions) {
  const auto for_written_rows = [&](const auto& piece) {
    for (const Region& region : regions_) {
      if (region.promise != Promise::by_row || region.access == Access::reads || !has_device_copy(region))
        continue;
      for_rows(region, positions,
               [&](std::size_t offset, std::size_t bytes) { piece(region, offset, bytes); });
    }
  };
  for (const Region& region : regions_) {
    if (!region.check.broken) continue;
    throw std::invalid_argument(describe(region) + " is by_row(), but element " +
                                std::to_string(region.check.element) + " touched row " +
                                std::to_string(region.check.row));
  }
  const std::size_t moved_before = moved_bytes_;
  for_written_rows([&](const Region& region, std::size_t offset, std::size_t bytes) {
    accelerator_->device->copy(region.before + offset, region.device + offset, bytes);
    moved_bytes_ += bytes;
  });
  if (moved_bytes_ == moved_before) return;
  accelerator_->device->wait();
  for_written_rows([](const Region& region, std::size_t offset, std::size_t bytes) {
    std::memcpy(region.host + offset, region.before + offset, bytes);
  });
}

void CallData::download() {
  const std::size_t moved_before = moved_bytes_;
  for (const Region& region : regions_) {
    if (!returns_whole(region)) continue;
    accelerator_->device->copy(region.after, region.device, region.bytes);
    moved_bytes_ += region.bytes;
  }
  if (moved_bytes_ > moved_before) accelerator_->device->wait();
}

void CallData::merge(std::span<const Range> host_positions) {
  for (const Region& region : regions_) {
    if (!returns_whole(region)) continue;
    if (region.access == Access::accumulates) {
      region.operations->add(region.host, region.after, region.bytes);
    } else if (!is_compared(region)) {
      std::memcpy(region.host, region.after, region.bytes);
    } else if (!merge_writes({region.host, region.bytes}, region.after, region.before, region.cell_bytes)) {
      throw std::invalid_argument("the host and " + accelerator_->device->traits().name +
                                  " both changed a cell of " + describe(region) +
                                  "; if elements add to shared cells, use glinda::accumulates");
    }
  }
  bool queued = false;
  for (const Region& region : regions_) {
    if (!has_host_copy(region) || region.access == Access::reads) continue;
    copy_with_home(region, host_positions, false);
    queued = true;
  }
  if (queued) gpu_->device->wait();
}

}  // namespace glinda::detail

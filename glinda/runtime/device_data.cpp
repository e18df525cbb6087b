#include "glinda/runtime/device_data.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace glinda::detail {

Binding DeviceData::bind(const Declaration& declaration) {
  Side& side = sides_[data_.region_of(declaration)];
  return {side.device + (declaration.data - side.region.data),
          side.check.running_element != nullptr ? &side.check : nullptr};
}

bool DeviceData::returns_whole(const Region& region) const {
  return region.access != Access::reads && region.promise != Promise::by_row &&
         (data_.is_shared() || has_copy(region));
}

bool DeviceData::is_compared(const Region& region) const {
  return data_.is_shared() && region.access == Access::writes && region.promise != Promise::by_row;
}

bool DeviceData::lay_out(Side& side) {
  const Region& region = side.region;
  if (has_copy(region) &&
      !place_copy(region, accelerator_.copies, accelerator_.resident_copies, side.device, side.resident)) {
    return false;
  }
  const bool sent = has_copy(region) && region.access != Access::accumulates &&
                    (side.resident == nullptr || !side.resident->filled);
  if (sent || is_compared(region)) side.before = accelerator_.staging.take(region.bytes, region.data);
  if (returns_whole(region)) side.after = accelerator_.staging.take(region.bytes, region.data);
  if (region.promise == Promise::by_row) side.check = {running_element()};
  return true;
}

bool DeviceData::place(std::size_t scratch_bytes) {
  sides_.reserve(data_.regions().size());
  for (const Region& region : data_.regions()) sides_.push_back({region, region.data});
  return lay_out_in({&accelerator_.copies, &accelerator_.staging}, [&] {
    if (!std::ranges::all_of(sides_, [this](Side& side) { return lay_out(side); })) return false;
    scratch_ = {accelerator_.copies.take(scratch_bytes), accelerator_.staging.take(scratch_bytes)};
    return true;
  });
}

void DeviceData::snapshot() {
  for (const Side& side : sides_) {
    if (is_compared(side.region)) std::memcpy(side.before, side.region.host, side.region.bytes);
  }
}

void DeviceData::send(const Side& side, std::size_t offset, std::size_t bytes) {
  // In pieces, so that one is on the bus while the next is being staged.
  constexpr std::size_t piece_bytes = std::size_t{1} << 20U;
  moved_bytes_ += bytes;
  for (const std::size_t end = offset + bytes; offset < end; offset += piece_bytes) {
    const std::size_t count = std::min(piece_bytes, end - offset);
    if (!is_compared(side.region)) std::memcpy(side.before + offset, side.region.host + offset, count);
    accelerator_.device->copy(side.device + offset, side.before + offset, count);
  }
}

void DeviceData::upload() {
  Device& device = *accelerator_.device;
  for (const Side& side : sides_) {
    const Region& region = side.region;
    if (!has_copy(region)) continue;
    if (region.access == Access::accumulates) {
      device.fill(side.device, std::byte{0}, region.bytes);
    } else if (side.resident != nullptr && side.resident->filled) {
      if (device.is_emulated() && std::memcmp(side.device, region.host, region.bytes) != 0) {
        side.resident->filled = false;
        throw std::invalid_argument(describe(region) +
                                    " is unchanging(), but has changed since an earlier call");
      }
    } else if (region.promise != Promise::by_row) {
      send(side, 0, region.bytes);
      if (side.resident == nullptr) continue;
      device.wait();
      side.resident->filled = true;
    }
  }
}

void DeviceData::upload_rows(std::span<const Range> positions) {
  for (const Side& side : sides_) {
    if (side.region.promise != Promise::by_row || !has_copy(side.region)) continue;
    data_.for_rows(side.region, positions,
                   [&](std::size_t offset, std::size_t bytes) { send(side, offset, bytes); });
  }
}

void DeviceData::download_rows(std::span<const Range> positions) {
  const auto for_written_rows = [&](const auto& piece) {
    for (const Side& side : sides_) {
      const Region& region = side.region;
      if (region.promise != Promise::by_row || region.access == Access::reads || !has_copy(region)) continue;
      data_.for_rows(region, positions,
                     [&](std::size_t offset, std::size_t bytes) { piece(side, offset, bytes); });
    }
  };
  for (const Side& side : sides_) {
    if (!side.check.broken) continue;
    throw std::invalid_argument(describe(side.region) + " is by_row(), but element " +
                                std::to_string(side.check.element) + " touched row " +
                                std::to_string(side.check.row));
  }
  const std::size_t moved_before = moved_bytes_;
  for_written_rows([&](const Side& side, std::size_t offset, std::size_t bytes) {
    accelerator_.device->copy(side.before + offset, side.device + offset, bytes);
    moved_bytes_ += bytes;
  });
  if (moved_bytes_ == moved_before) return;
  accelerator_.device->wait();
  for_written_rows([](const Side& side, std::size_t offset, std::size_t bytes) {
    std::memcpy(side.region.host + offset, side.before + offset, bytes);
  });
}

void DeviceData::download() {
  for (const Side& side : sides_) {
    if (!returns_whole(side.region)) continue;
    accelerator_.device->copy(side.after, side.device, side.region.bytes);
    moved_bytes_ += side.region.bytes;
  }
  accelerator_.device->wait();
}

void DeviceData::merge() {
  for (const Side& side : sides_) {
    const Region& region = side.region;
    if (!returns_whole(region)) continue;
    if (region.access == Access::accumulates) {
      region.operations->add(region.host, side.after, region.bytes);
    } else if (!is_compared(region)) {
      std::memcpy(region.host, side.after, region.bytes);
    } else if (!merge_writes({region.host, region.bytes}, side.after, side.before, region.cell_bytes)) {
      throw std::invalid_argument(accelerator_.device->traits().name +
                                  " and another device both changed a cell of " + describe(region) +
                                  "; if elements add to shared cells, use glinda::accumulates");
    }
  }
}

}  // namespace glinda::detail

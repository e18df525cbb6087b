#include "glinda/runtime/pool/residency.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace glinda::detail {
namespace {

/// A copy is aligned as its View is.
constexpr std::size_t copy_alignment = 256;

Memory memory_at(Place site) { return site == host_place ? Memory::pinned : Memory::device; }

}  // namespace

Residency::Residency(const Places& places)
    : places_(places), view_site_(places.all()), couriers_(view_site_) {
  const Accelerator* gpu = places.runtime().devices().gpu();
  if (gpu != nullptr) couriers_[host_place] = std::make_shared<Courier>(*gpu->device);
  for (Place place = 1; place < view_site_; ++place) {
    const Accelerator& accelerator = places.accelerator(place);
    couriers_[place] =
        &accelerator == gpu ? couriers_[host_place] : std::make_shared<Courier>(*accelerator.device);
  }
}

Residency::Block& Residency::block_of(std::byte* address) { return blocks_.upper_bound(address)->second; }

Place Residency::site_of(const Block& block, Place place) const {
  const bool is_home = block.host_accessible
                           ? place == host_place
                           : places_.is_accelerator(place) && couriers_[place] == couriers_[host_place];
  return is_home ? view_site_ : place;
}

Place Residency::site_for(const Extent& extent, Place place) {
  return extent.constant ? view_site_ : site_of(block_of(extent.bytes.begin), place);
}

Courier& Residency::courier_between(Place from, Place to) const {
  return *couriers_[to != view_site_ ? to : from];
}

std::byte* Residency::address_at(const Block& block, Place site, std::byte* address) const {
  if (site == view_site_) return address;
  const std::size_t misalignment = reinterpret_cast<std::uintptr_t>(block.bytes.begin) % copy_alignment;
  return block.copies[site].buffer.get() + misalignment + (address - block.bytes.begin);
}

std::byte* Residency::translate(std::byte* address, Place place) {
  const Block& block = block_of(address);
  return address_at(block, site_of(block, place), address);
}

void Residency::enrol(const TaskNode& node) {
  for (const Extent& extent : node.extents) {
    Bytes bytes = extent.bytes;
    HeldView view;
    auto found = blocks_.upper_bound(bytes.begin);
    const auto overlaps = [&] {
      return found != blocks_.end() && std::less{}(found->second.bytes.begin, bytes.end);
    };
    if (!overlaps() || std::less{}(bytes.begin, found->second.bytes.begin) ||
        std::less{}(found->first, bytes.end)) {
      for (; overlaps(); found = blocks_.erase(found)) {
        give_up(found->second);
        bytes = {std::min(bytes.begin, found->second.bytes.begin, std::less{}),
                 std::max(bytes.end, found->first, std::less{})};
        if (found->second.view.holders() > 0) view = found->second.view;
      }
      found = blocks_.try_emplace(found, bytes.end);
      found->second.bytes = bytes;
      found->second.host_accessible = extent.host_accessible;
      found->second.view = view;
      found->second.copies = std::vector<Copy>(view_site_);
    }
    Block& block = found->second;
    block.used = true;
    if (block.view.holders() == 0) block.view = extent.hold();
  }
}

std::vector<std::pair<Bytes, Place>> Residency::missing(Block& block, Bytes bytes, Place site) {
  std::vector<std::pair<Bytes, Place>> parts;
  const std::lock_guard lock(mutex_);
  block.states.cover(bytes, [&](Bytes part, const State& state) {
    if ((current(state) >> site & 1U) != 0) return;
    const Place source = std::bit_width(current(state)) - 1;  // The View itself, if that is current.
    if (!parts.empty() && parts.back().first.end == part.begin && parts.back().second == source) {
      parts.back().first.end = part.end;
    } else {
      parts.emplace_back(part, source);
    }
  });
  return parts;
}

void Residency::bring(Block& block, Bytes bytes, Place site) {
  for (const auto& [part, source] : missing(block, bytes, site)) {
    courier_between(source, site)
        .copy(address_at(block, site, part.begin), address_at(block, source, part.begin), part.size());
    const std::lock_guard lock(mutex_);
    block.states.cover(part, [&](Bytes, State& state) { state.current = current(state) | 1U << site; });
  }
}

double Residency::transfer_seconds(const TaskNode& node, Place place) {
  double seconds = 0;
  for (const Extent& extent : node.extents) {
    Block& block = block_of(extent.bytes.begin);
    const Place site = site_for(extent, place);
    for (const auto& [part, source] : missing(block, extent.bytes, site))
      seconds += courier_between(source, site).copy_seconds(part.size());
  }
  return seconds;
}

void Residency::give_up(Block& block, Place site) {
  if (!block.copies[site].buffer) return;
  std::vector<Bytes> only_here;
  {
    const std::lock_guard lock(mutex_);
    block.states.find(block.bytes, [&](Bytes part, const State& state) {
      if (state.current == 1U << site) only_here.push_back(part);
    });
  }
  for (const Bytes part : only_here) bring(block, part, view_site_);
  {
    const std::lock_guard lock(mutex_);
    block.states.find(block.bytes, [&](Bytes, State& state) { state.current &= ~(1U << site); });
  }
  couriers_[site]->recycle(memory_at(site), block.bytes.size() + copy_alignment,
                           std::move(block.copies[site].buffer));
}

void Residency::give_up(Block& block) {
  if (block.view.holders() == 1) block.states.clear();  // Nobody could read the results.
  for (Place site = 0; site < view_site_; ++site) give_up(block, site);
}

bool Residency::make_room(Block& block, Place site) {
  if (site == view_site_ || block.copies[site].buffer) return true;
  const auto allocate = [&] {
    block.copies[site].buffer =
        couriers_[site]->allocate(memory_at(site), block.bytes.size() + copy_alignment);
    return block.copies[site].buffer != nullptr;
  };
  if (allocate()) return true;
  if (site != host_place && block.bytes.size() > places_.accelerator(site).device->traits().memory_bytes)
    return false;
  for (auto& [end, other] : blocks_) {
    if (&other == &block) continue;
    const std::unique_lock lock(other.moving, std::try_to_lock);
    if (!lock || !other.copies[site].buffer || other.copies[site].users > 0) continue;
    give_up(other, site);
    if (allocate()) return true;
  }
  return false;
}

void Residency::count_users(const TaskNode& node, Place place, int change) {
  for (const Extent& extent : node.extents) {
    const Place site = site_for(extent, place);
    if (site != view_site_) block_of(extent.bytes.begin).copies[site].users += change;
  }
}

bool Residency::acquire(const TaskNode& node, Place place) {
  count_users(node, place, 1);
  for (const Extent& extent : node.extents) {
    Block& block = block_of(extent.bytes.begin);
    const Place site = site_for(extent, place);
    const std::lock_guard lock(block.moving);
    if (!make_room(block, site)) return false;
    bring(block, extent.bytes, site);
  }
  for (const Extent& extent : node.extents) {
    if (!extent.written) continue;
    Block& block = block_of(extent.bytes.begin);
    // Another copy may be on its way back to the View, to make room.
    const std::scoped_lock lock(block.moving, mutex_);
    block.states.cover(extent.bytes,
                       [site = site_for(extent, place)](Bytes, State& state) { state.current = 1U << site; });
  }
  return true;
}

void Residency::settle(std::span<const TaskNode> nodes) {
  for (auto& [end, block] : blocks_) block.used = false;
  for (const TaskNode& node : nodes) {
    if (node.ended) continue;
    for (const Extent& extent : node.extents) {
      Block& block = block_of(extent.bytes.begin);
      block.used = true;
      if (!extent.dense || block.states.empty()) continue;
      block.states.cover(extent.bytes, [&](Bytes, State& state) {
        (extent.written ? state.will_be_written : state.will_be_read) = true;
      });
    }
  }
  drop_unused();
  for (auto& entry : blocks_) {
    Block& block = entry.second;
    std::vector<Bytes> readable;
    block.states.find(block.bytes, [&](Bytes part, const State& state) {
      if (!state.will_be_written) readable.push_back(part);
    });
    for (const Bytes part : readable) bring(block, part, view_site_);
    block.states.erase_if(
        [](Bytes, State& state) { return !std::exchange(state, {state.current}).will_be_used(); });
  }
}

void Residency::bring_all_home() {
  for (auto& [end, block] : blocks_) give_up(block);
}

void Residency::drop_unused() {
  for (auto entry = blocks_.begin(); entry != blocks_.end();) {
    Block& block = entry->second;
    const bool unused = !block.used;
    if (unused) give_up(block);
    entry = unused ? blocks_.erase(entry) : std::next(entry);
  }
}

void Residency::trim() {
  for (auto& [end, block] : blocks_) block.used = block.used && block.view.holders() != 1;
  drop_unused();
  for (auto& [end, block] : blocks_) block.used = false;
}

}  // namespace glinda::detail

#include "glinda/runtime/device_memory.hpp"

#include <algorithm>
#include <cstdint>

namespace glinda::detail {
namespace {

constexpr std::size_t alignment = 256;

std::size_t misalignment(const std::byte* address) {
  return reinterpret_cast<std::uintptr_t>(address) % alignment;
}

void wait_ignoring_faults(auto& queue) {
  try {
    queue.wait();
  } catch (...) {
    return;  // The first fault is the one to report.
  }
}

}  // namespace

std::byte* Arena::take(std::size_t bytes, const std::byte* original) {
  const std::size_t offset = (used_ + alignment - 1) / alignment * alignment + misalignment(original);
  used_ = offset + bytes;
  return fits() ? buffer_.get() + offset : nullptr;
}

bool Arena::grow() {
  if (fits()) return true;
  buffer_.reset();
  // Headroom spares a loop whose size creeps up an allocation on every call.
  const auto allocate = [this](std::size_t bytes) {
    buffer_ = device_.allocate(memory_, bytes);
    capacity_ = buffer_ ? bytes : 0;
    return fits();
  };
  return allocate(used_ + used_ / 4) || allocate(used_);
}

Residents::Copy* Residents::find_or_add(const Declaration& declaration) {
  const auto found = std::ranges::find_if(entries_, [&](const auto& entry) {
    return entry->original == declaration.data && entry->bytes == declaration.bytes;
  });
  if (found != entries_.end()) return &(*found)->copy;
  Buffer buffer = device_.allocate(memory_, misalignment(declaration.data) + declaration.bytes);
  if (!buffer) return nullptr;
  const Copy copy{buffer.get() + misalignment(declaration.data)};
  entries_.push_back(std::make_unique<Entry>(Entry{declaration.data, declaration.bytes,
                                                   declaration.operations->retain(declaration.view),
                                                   declaration.operations, std::move(buffer), copy}));
  return &entries_.back()->copy;
}

void Residents::drop_unused(std::span<Residents* const> all) {
  std::vector<const Entry*> entries;
  for (const Residents* residents : all) {
    for (const auto& entry : residents->entries_) entries.push_back(entry.get());
  }
  // Several entries may be subviews of one allocation, and then hold one reference each.
  const auto allocation = [](const Entry* entry) { return entry->operations->label(entry->view.get()); };
  std::vector<const Entry*> unused;
  for (const Entry* entry : entries) {
    const int references = entry->operations->use_count(entry->view.get());
    if (references > static_cast<int>(entries.size())) continue;
    const auto ours = std::ranges::count_if(entries, [&](const Entry* other) {
      return other == entry || (other->operations->use_count(other->view.get()) == references &&
                                allocation(other) == allocation(entry));
    });
    if (references <= ours) unused.push_back(entry);
  }
  for (Residents* residents : all) {
    std::erase_if(residents->entries_,
                  [&](const auto& entry) { return std::ranges::find(unused, entry.get()) != unused.end(); });
  }
}

bool lay_out_in(std::initializer_list<Arena*> arenas, FunctionRef<bool()> lay_out) {
  do {
    for (Arena* arena : arenas) arena->restart();
    if (!lay_out()) return false;
    if (std::ranges::all_of(arenas, &Arena::fits)) return true;
  } while (std::ranges::all_of(arenas, &Arena::grow));
  return false;
}

bool place_copy(const Declaration& declaration, Arena& arena, Residents& residents, std::byte*& address,
                Residents::Copy*& resident) {
  if (declaration.promise != Promise::unchanging) {
    address = arena.take(declaration.bytes, declaration.data);
    return true;
  }
  resident = residents.find_or_add(declaration);
  address = resident != nullptr ? resident->data : nullptr;
  return resident != nullptr;
}

void Accelerator::drain() noexcept {
  wait_ignoring_faults(feeder);
  drain_device();
}

void Accelerator::drain_device() const noexcept { wait_ignoring_faults(*device); }

}  // namespace glinda::detail

#include "glinda/runtime/device_memory.hpp"

#include <algorithm>
#include <cstdint>

namespace glinda::detail {
namespace {

constexpr std::size_t alignment = 256;

std::size_t misalignment(const std::byte* address) {
  return reinterpret_cast<std::uintptr_t>(address) % alignment;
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

void Residents::drop_unused() {
  // Several entries may be subviews of one allocation, and then hold one reference each.
  const auto allocation = [](const auto& entry) { return entry->operations->label(entry->view.get()); };
  std::vector<const Entry*> unused;
  for (const auto& entry : entries_) {
    const int references = entry->operations->use_count(entry->view.get());
    if (references > static_cast<int>(entries_.size())) continue;
    const auto ours = std::ranges::count_if(entries_, [&](const auto& other) {
      return other == entry || (other->operations->use_count(other->view.get()) == references &&
                                allocation(other) == allocation(entry));
    });
    if (references <= ours) unused.push_back(entry.get());
  }
  std::erase_if(entries_,
                [&](const auto& entry) { return std::ranges::find(unused, entry.get()) != unused.end(); });
}

}  // namespace glinda::detail

#include "glinda/detail/reduction_tree.hpp"

#include <algorithm>
#include <bit>
#include <new>
#include <utility>

namespace glinda::detail {
namespace {

constexpr std::align_val_t scratch_alignment{cache_line_bytes};

struct Spare {
  Spare() = default;
  Spare(const Spare&) = delete;
  Spare& operator=(const Spare&) = delete;
  ~Spare() { ::operator delete(data, scratch_alignment); }

  std::byte* data = nullptr;
  std::size_t bytes = 0;
};

thread_local Spare spare;

}  // namespace

ReductionTree::ReductionTree(std::int64_t elements, std::size_t value_bytes, std::int64_t least_leaf) {
  const auto bytes = static_cast<std::int64_t>(std::max<std::size_t>(value_bytes, 1));
  const std::int64_t max_leaves = std::clamp<std::int64_t>((std::int64_t{16} << 20) / bytes, 16, 1 << 16);
  // A leaf should be long enough to repay setting up and joining its value, but a short loop may consist of
  // costly elements and must still be divisible among threads.
  const auto octave = static_cast<std::int64_t>(std::bit_width(static_cast<std::uint64_t>(elements)));
  const std::int64_t for_loop = std::min(least_leaf, std::max(octave - 6, elements / 2048));
  const std::int64_t for_value = std::min(2 * bytes - 64, elements / 32);
  leaf_size = std::max({std::int64_t{1}, for_loop, for_value, (elements + max_leaves - 1) / max_leaves});
  leaves = (elements + leaf_size - 1) / leaf_size;
  group_shift = std::max(4, static_cast<int>(std::bit_width(static_cast<std::uint64_t>(leaves))) / 2 + 1);
  groups = (leaves + (std::int64_t{1} << group_shift) - 1) >> group_shift;
}

Scratch::Scratch(std::size_t bytes) {
  if (spare.bytes >= bytes && spare.data != nullptr) {
    data_ = std::exchange(spare.data, nullptr);
    bytes_ = std::exchange(spare.bytes, 0);
  } else {
    data_ = static_cast<std::byte*>(::operator new(bytes, scratch_alignment));
    bytes_ = bytes;
  }
}

Scratch::~Scratch() {
  if (bytes_ > spare.bytes) {
    std::swap(data_, spare.data);
    spare.bytes = bytes_;
  }
  if (data_ != nullptr) ::operator delete(data_, scratch_alignment);
}

}  // namespace glinda::detail

#include "glinda/mpi/runtime/staging.hpp"

#include <algorithm>
#include <cstring>

#include "profiler/cost_profile.hpp"

namespace glinda::detail {
namespace {

/// True if each row's cells follow one another, last index first, and the next row's follow those.
bool is_row_major(const Declaration& memory) {
  std::int64_t cells = 1;
  for (auto dimension = std::ssize(memory.extents) - 1; dimension >= 0; --dimension) {
    if (memory.extents[dimension] <= 1) continue;
    if (memory.strides[dimension] != cells) return false;
    cells *= memory.extents[dimension];
  }
  return true;
}

/// The distance in cells from the start of a row to its `cell`-th, counted last index first.
std::int64_t offset_in_row(const Declaration& memory, std::int64_t cell) {
  std::int64_t offset = 0;
  for (std::size_t dimension = memory.extents.size() - 1; cell > 0; --dimension) {
    if (memory.extents[dimension] == 0) continue;
    offset += cell % memory.extents[dimension] * memory.strides[dimension];
    cell /= memory.extents[dimension];
  }
  return offset;
}

}  // namespace

std::size_t row_bytes(const Declaration& memory) {
  std::size_t bytes = memory.cell_bytes;
  for (const std::int64_t extent : std::span(memory.extents).subspan(1))
    bytes *= std::max<std::int64_t>(extent, 1);
  return bytes;
}

Staging::Staging(const Declaration& memory, std::int64_t first_element, Range elements,
                 const KokkosServices& kokkos)
    : memory_(memory),
      first_element_(first_element),
      first_staged_(elements.begin),
      kokkos_(kokkos),
      row_bytes_(row_bytes(memory)) {
  if (elements.size() == 0) return;
  if (memory.host_accessible && is_row_major(memory)) {
    rows_ = memory.data + (elements.begin - first_element) * row_bytes_;
  } else {
    // Pages of rows that do not move are never touched.
    copy_ = std::make_unique_for_overwrite<std::byte[]>(elements.size() * row_bytes_);
    rows_ = copy_.get();
  }
}

void Staging::load(Range elements) const { copy(elements, false); }
void Staging::store(Range elements) const { copy(elements, true); }

void Staging::copy(Range elements, bool stores) const {
  if (!copy_ || elements.size() <= 0 || row_bytes_ == 0) return;
  const std::size_t cell_bytes = memory_.cell_bytes;
  std::byte* first = memory_.data + (elements.begin - first_element_) * memory_.strides[0] * cell_bytes;
  std::byte* staged = at(elements.begin);
  if (is_row_major(memory_)) {
    const std::size_t bytes = elements.size() * row_bytes_;
    return stores ? kokkos_.to_device(first, staged, bytes) : kokkos_.from_device(staged, first, bytes);
  }
  for (std::size_t cell = 0; cell < row_bytes_ / cell_bytes; ++cell) {
    copy_column(first + offset_in_row(memory_, static_cast<std::int64_t>(cell)) * cell_bytes,
                staged + cell * cell_bytes, elements.size(), stores);
  }
}

void Staging::copy_column(std::byte* column, std::byte* staged, std::int64_t count, bool stores) const {
  const std::size_t cell_bytes = memory_.cell_bytes;
  const std::size_t step = memory_.strides[0] * cell_bytes;
  // What lies between a strided column's cells is fetched too, so that it goes back unchanged.
  std::vector<std::byte> fetched(memory_.host_accessible ? 0 : (count - 1) * step + cell_bytes);
  if (!fetched.empty() && (!stores || step != cell_bytes))
    kokkos_.from_device(fetched.data(), column, fetched.size());
  std::byte* cell = fetched.empty() ? column : fetched.data();
  for (; count > 0; --count, cell += step, staged += row_bytes_)
    std::memcpy(stores ? cell : staged, stores ? staged : cell, cell_bytes);
  if (!fetched.empty() && stores) kokkos_.to_device(column, fetched.data(), fetched.size());
}

}  // namespace glinda::detail

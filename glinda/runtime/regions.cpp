#include "glinda/runtime/regions.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace glinda::detail {
namespace {

/// A dimension that spreads one row over the View, as the columns of a LayoutLeft matrix do.
bool is_outer(const Declaration& declaration, std::size_t dimension) {
  return declaration.extents[dimension] > 1 && declaration.strides[dimension] > declaration.strides[0];
}

/// From a row's first cell to its last, within one contiguous piece.
std::int64_t inner_cells(const Declaration& declaration) {
  std::int64_t cells = 1;
  for (std::size_t dimension = 1; dimension < declaration.extents.size(); ++dimension) {
    if (declaration.extents[dimension] > 1 && !is_outer(declaration, dimension)) {
      cells += (declaration.extents[dimension] - 1) * declaration.strides[dimension];
    }
  }
  return cells;
}

/// False for the odd strided View whose pieces of different rows overlap.
bool rows_are_separate(const Declaration& declaration) {
  for (std::size_t dimension = 1; dimension < declaration.extents.size(); ++dimension) {
    if (is_outer(declaration, dimension) &&
        declaration.strides[dimension] <
            (declaration.extents[0] - 1) * declaration.strides[0] + inner_cells(declaration)) {
      return false;
    }
  }
  return inner_cells(declaration) <= declaration.strides[0];
}

void join(Declaration& first, const Declaration& second) {
  const auto refuse = [&](const char* why) {
    throw std::invalid_argument(describe(first) + " and " + describe(second) + " share memory, but " + why);
  };
  const auto offset = static_cast<std::size_t>(second.data - first.data);
  if ((first.access == Access::accumulates) != (second.access == Access::accumulates)) {
    refuse("only one of them is glinda::accumulates");
  }
  if (first.access != Access::reads || second.access != Access::reads) {
    if (first.promise == Promise::unchanging || second.promise == Promise::unchanging) {
      refuse("one is written and the other is unchanging()");
    }
    if (offset % first.cell_bytes != 0 || *first.operations->cell_type != *second.operations->cell_type) {
      refuse("their cells differ");
    }
  }
  const bool same_cells = offset == 0 && first.extents == second.extents && first.strides == second.strides &&
                          first.cell_bytes == second.cell_bytes;
  if (!same_cells || first.promise != second.promise) first.promise = Promise::none;
  first.access = std::max(first.access, second.access);
  first.bytes = std::max(first.bytes, offset + second.bytes);
}

}  // namespace

Binding Collector::bind(const Declaration& declaration) {
  // nvcc shows a handle again through a temporary, whose View is gone by the time that it would be used.
  const bool seen = std::ranges::any_of(declarations, [&](const Declaration& other) {
    return other.data == declaration.data && other.operations == declaration.operations &&
           other.extents == declaration.extents && other.strides == declaration.strides;
  });
  if (seen) return {declaration.data};
  Declaration& kept = declarations.emplace_back(declaration);
  // An unmanaged View's memory may be freed and reused unseen, so no copy of it can be kept.
  if ((kept.promise == Promise::unchanging && kept.operations->use_count(kept.view) == 0) ||
      (kept.promise == Promise::by_row && !rows_are_separate(kept))) {
    kept.promise = Promise::none;
  }
  return {declaration.data};
}

bool host_can_reach(Declares handles) {
  Collector collector;
  handles(collector);
  return std::ranges::all_of(collector.declarations, &Declaration::host_accessible);
}

std::string describe(const Declaration& declaration) {
  const std::string label = declaration.operations->label(declaration.view);
  return label.empty() ? "an unlabelled View" : "View '" + label + "'";
}

void join_overlaps(std::vector<Declaration>& declarations) {
  std::ranges::sort(declarations, std::less{}, &Declaration::data);
  std::size_t kept = 0;
  for (const Declaration& next : declarations) {
    if (kept > 0 && std::less{}(next.data, declarations[kept - 1].data + declarations[kept - 1].bytes)) {
      join(declarations[kept - 1], next);
    } else {
      declarations[kept++] = next;
    }
  }
  declarations.resize(kept);
}

void for_each_piece(const Declaration& declaration, Range rows,
                    FunctionRef<void(std::size_t offset, std::size_t bytes)> piece) {
  const auto bytes_of = [&](std::int64_t cells) {
    return static_cast<std::size_t>(cells) * declaration.cell_bytes;
  };
  const std::size_t bytes = bytes_of((rows.size() - 1) * declaration.strides[0] + inner_cells(declaration));
  std::int64_t pieces = 1;
  for (std::size_t dimension = 1; dimension < declaration.extents.size(); ++dimension) {
    if (is_outer(declaration, dimension)) pieces *= declaration.extents[dimension];
  }
  for (std::int64_t number = 0; number < pieces; ++number) {
    std::int64_t first_cell = rows.begin * declaration.strides[0];
    std::int64_t rest = number;
    for (std::size_t dimension = 1; rest > 0; ++dimension) {
      if (!is_outer(declaration, dimension)) continue;
      first_cell += rest % declaration.extents[dimension] * declaration.strides[dimension];
      rest /= declaration.extents[dimension];
    }
    piece(bytes_of(first_cell), bytes);
  }
}

bool merge_writes(std::span<std::byte> host, const std::byte* device, const std::byte* before,
                  std::size_t cell_bytes) {
  const auto changed = [before](const std::byte* copy, std::size_t offset, std::size_t bytes) {
    return std::memcmp(copy + offset, before + offset, bytes) != 0;
  };
  // Most blocks were written by one side only, and are settled without looking at their cells.
  const std::size_t block_bytes = 256 * cell_bytes;
  for (std::size_t block = 0; block < host.size(); block += block_bytes) {
    const std::size_t bytes = std::min(block_bytes, host.size() - block);
    if (!changed(device, block, bytes)) continue;
    if (!changed(host.data(), block, bytes)) {
      std::memcpy(&host[block], device + block, bytes);
      continue;
    }
    for (std::size_t cell = block; cell < block + bytes; cell += cell_bytes) {
      if (!changed(device, cell, cell_bytes)) continue;
      if (changed(host.data(), cell, cell_bytes)) return false;
      std::memcpy(&host[cell], device + cell, cell_bytes);
    }
  }
  return true;
}

}  // namespace glinda::detail

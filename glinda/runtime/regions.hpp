#pragma once

#include <span>
#include <string>
#include <vector>

#include "glinda/detail/declaration.hpp"
#include "glinda/detail/function_ref.hpp"
#include "profiler/cost_profile.hpp"

namespace glinda::detail {

/// Collects the declarations of the handles that it sees, and leaves the handles as they are.
class Collector final : public Binder {
 public:
  Binding bind(const Declaration& declaration) override;

  std::vector<Declaration> declarations;
};

/// Such as "View 'pressure'".
std::string describe(const Declaration& declaration);

/// Sorts the declarations by address and joins those that overlap, so that handles on the same memory share
/// one copy. Throws std::invalid_argument, naming both Views, if one copy cannot serve both.
void join_overlaps(std::vector<Declaration>& declarations);

/// Calls `piece` for each contiguous run of bytes that holds the rows of a by_row declaration.
void for_each_piece(const Declaration& declaration, Range rows,
                    FunctionRef<void(std::size_t offset, std::size_t bytes)> piece);

/// Copies into `host` the cells in which `device` differs from `before`.
/// False, and unfinished, if `host` differs from `before` in such a cell too.
bool merge_writes(std::span<std::byte> host, const std::byte* device, const std::byte* before,
                  std::size_t cell_bytes);

}  // namespace glinda::detail

#pragma once

#include <span>
#include <vector>

#include "glinda/detail/offload.hpp"

namespace glinda::test {

/// Shows `cells` to a binder as a handle would, and returns where they are to be found.
inline int* bind_ints(detail::Binder& binder, std::span<const int> cells, detail::Access access,
                      detail::Promise promise, bool on_gpu) {
  static const detail::ViewOperations operations{
      &typeid(int),
      [](std::byte* into, const std::byte* from, std::size_t bytes) {
        for (std::size_t i = 0; i < bytes / sizeof(int); ++i)
          reinterpret_cast<int*>(into)[i] += reinterpret_cast<const int*>(from)[i];
      },
      nullptr,
      [](const void*) { return std::string("ints"); },
      [](const void*) { return std::shared_ptr<const void>(); },
      [](const void*) { return 9; }};
  auto* data = reinterpret_cast<std::byte*>(const_cast<int*>(cells.data()));
  return reinterpret_cast<int*>(binder
                                    .bind({data,
                                           cells.size_bytes(),
                                           sizeof(int),
                                           access,
                                           promise,
                                           !on_gpu,
                                           {std::ssize(cells)},
                                           {1},
                                           data,
                                           &operations})
                                    .data);
}

/// Queues `element(position)` for each position of a batch.
template <class Element>
void emulate_batch(const detail::DeviceLaunch& launch, const Element& element) {
  launch.emulate([work = launch.work, element] {
    for (int number = 0; number < work.piece_count; ++number) {
      const detail::Piece piece = work.pieces != nullptr ? work.pieces[number] : work.piece;
      const std::int64_t end =
          number + 1 < work.piece_count ? work.pieces[number + 1].first_item : work.items;
      for (std::int64_t item = 0; item < end - piece.first_item; ++item) element(piece.first_position + item);
    }
  });
}

}  // namespace glinda::test

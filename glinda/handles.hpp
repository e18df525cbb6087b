#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>

#include "glinda/detail/declaration.hpp"
#include "glinda/detail/kokkos_compat.hpp"

namespace glinda {

/// A Kokkos::View together with how a loop uses it. It is indexed like the View, and inside an
/// anywhere() loop it points at the copy that belongs to the device running the element.
template <class View, detail::Access access, detail::Promise promise = detail::Promise::none>
class Handle {
  static_assert(Kokkos::is_view<View>::value, "glinda::reads, writes and accumulates take a Kokkos::View");
  static_assert(access == detail::Access::reads || !std::is_const_v<typename View::value_type>,
                "a View of const values can only be given to glinda::reads");
  static_assert(access == detail::Access::reads || !View::memory_traits::is_atomic,
                "drop the View's Atomic trait, and use Kokkos::atomic_add on glinda::accumulates(view)");

 public:
  using value_type = std::conditional_t<access == detail::Access::reads, typename View::const_value_type,
                                        typename View::value_type>;
  static constexpr int rank = static_cast<int>(View::rank);

  Handle() = default;

  explicit Handle(const View& view) : view_(view), data_(view.data()) {
    for (int dimension = 0; dimension < rank; ++dimension) {
      strides_[dimension] = static_cast<std::int64_t>(view.stride(dimension));
    }
  }

  KOKKOS_FUNCTION Handle(const Handle& other)
      : view_(other.view_), data_(other.data_), strides_(other.strides_), check_(other.check_) {
    GLINDA_ON_HOST(bind_as(other);)
  }

  Handle& operator=(const Handle&) = default;

  /// Promises that element i touches only row i, that is, only cells whose first index is i.
  /// Only the rows that a device runs are then moved to it.
  Handle<View, access, detail::Promise::by_row> by_row() const {
    static_assert(rank > 0, "a rank-0 View has no rows");
    static_assert(access != detail::Access::accumulates,
                  "an element that owns its row can use glinda::writes");
    return Handle<View, access, detail::Promise::by_row>(view_);
  }

  /// Promises that the View's values never change again. It is then copied to a device once, and stays there.
  Handle<View, access, detail::Promise::unchanging> unchanging() const {
    static_assert(access == detail::Access::reads, "only glinda::reads can be unchanging");
    return Handle<View, access, detail::Promise::unchanging>(view_);
  }

  template <class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION value_type& operator()(Indices... indices) const {
    static_assert(sizeof...(Indices) == rank, "a handle takes as many indices as its View");
    return data_[offset<0>(indices...)];
  }

  template <class Index>
  KOKKOS_FORCEINLINE_FUNCTION value_type& operator[](Index index) const {
    return (*this)(index);
  }

  KOKKOS_FUNCTION std::size_t extent(int dimension) const { return view_.extent(dimension); }
  KOKKOS_FUNCTION int extent_int(int dimension) const { return view_.extent_int(dimension); }
  /// For calls into other libraries. Like indexing, it leads to the copy of the device that is running.
  KOKKOS_FUNCTION value_type* data() const { return data_; }
  KOKKOS_FUNCTION std::size_t size() const { return view_.size(); }

 private:
  using Cell = typename View::non_const_value_type;
  using Layout = typename View::array_layout;

  /// A stride known to be 1 lets the compiler vectorise the user's loop.
  static constexpr int unit_dimension = std::is_same_v<Layout, Kokkos::LayoutLeft>    ? 0
                                        : std::is_same_v<Layout, Kokkos::LayoutRight> ? rank - 1
                                                                                      : -1;

  template <int dimension>
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t offset() const {
    return 0;
  }

  template <int dimension, class Index, class... Rest>
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t offset(Index index, Rest... rest) const {
    if constexpr (dimension == 0 && promise == detail::Promise::by_row) {
      GLINDA_ON_HOST(if (check_ != nullptr) check_->touch(static_cast<std::int64_t>(index));)
    }
    return static_cast<std::int64_t>(index) * (dimension == unit_dimension ? 1 : strides_[dimension]) +
           offset<dimension + 1>(rest...);
  }

  static void add(std::byte* into, const std::byte* from, std::size_t bytes) {
    if constexpr (access == detail::Access::accumulates) {
      for (std::size_t cell = 0; cell < bytes / sizeof(Cell); ++cell) {
        reinterpret_cast<Cell*>(into)[cell] += reinterpret_cast<const Cell*>(from)[cell];
      }
    }
  }

  static const View& view_at(const void* view) { return *static_cast<const View*>(view); }

  void bind_as(const Handle& original) {
    detail::Binder* binder = detail::Binder::active();
    if (binder == nullptr) return;
    if (view_.size() == 0 || view_.data() == nullptr) return binder->pass_over();
    static constexpr detail::ViewOperations operations{
        &typeid(Cell),
        add,
        detail::compare_cells<std::conditional_t<std::is_floating_point_v<Cell>, Cell, std::byte>>,
        [](const void* view) -> std::string { return view_at(view).label(); },
        [](const void* view) -> std::shared_ptr<const void> { return std::make_shared<View>(view_at(view)); },
        [](const void* view) -> int { return view_at(view).use_count(); },
    };
    detail::Declaration declaration{
        .data = reinterpret_cast<std::byte*>(const_cast<Cell*>(view_.data())),
        .bytes = sizeof(Cell),
        .cell_bytes = sizeof(Cell),
        .access = access,
        .promise = promise,
        .host_accessible =
            Kokkos::SpaceAccessibility<Kokkos::HostSpace, typename View::memory_space>::accessible,
        .view = &original.view_,
        .operations = &operations,
    };
    for (int dimension = 0; dimension < rank; ++dimension) {
      declaration.extents[dimension] = static_cast<std::int64_t>(view_.extent(dimension));
      declaration.strides[dimension] = strides_[dimension];
      declaration.bytes += (view_.extent(dimension) - 1) * view_.stride(dimension) * sizeof(Cell);
    }
    const detail::Binding binding = binder->bind(declaration);
    data_ = reinterpret_cast<value_type*>(binding.data);
    check_ = binding.check;
  }

  View view_;
  value_type* data_ = nullptr;
  Kokkos::Array<std::int64_t, (rank > 0 ? rank : 1)> strides_{};
  detail::RowCheck* check_ = nullptr;
};

template <class View>
using Reads = Handle<View, detail::Access::reads>;
template <class View>
using ReadsByRow = Handle<View, detail::Access::reads, detail::Promise::by_row>;
template <class View>
using ReadsUnchanging = Handle<View, detail::Access::reads, detail::Promise::unchanging>;
template <class View>
using Writes = Handle<View, detail::Access::writes>;
template <class View>
using WritesByRow = Handle<View, detail::Access::writes, detail::Promise::by_row>;
template <class View>
using Accumulates = Handle<View, detail::Access::accumulates>;

/// The loop reads any cells of `view`.
template <class View>
Reads<View> reads(const View& view) {
  return Reads<View>(view);
}

/// The loop reads and writes any cells of `view`. A cell that one element writes, no other element touches.
template <class View>
Writes<View> writes(const View& view) {
  return Writes<View>(view);
}

/// The loop only adds to cells of `view`, with Kokkos::atomic_add, and never reads them.
template <class View>
Accumulates<View> accumulates(const View& view) {
  return Accumulates<View>(view);
}

}  // namespace glinda

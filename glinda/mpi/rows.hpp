#pragma once

// Describes what users give to rebalance() and gather(): Views, vectors, spans, handles and loop bodies.

#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "glinda/detail/kokkos_compat.hpp"
#include "glinda/mpi/rank_group.hpp"

namespace glinda::mpi {

/// Made by local().
template <class Data>
struct Local {
  Data data;
};

/// Marks a View, a vector or a loop's range as holding only this rank's share, counted from 0.
template <class Data>
Local<Data> local(Data&& data) {
  return {static_cast<Data&&>(data)};
}

}  // namespace glinda::mpi

namespace glinda::detail {

template <class Data>
inline constexpr bool is_local = false;
template <class Data>
inline constexpr bool is_local<mpi::Local<Data>> = true;

template <class Cell>
Rows rows_at(const Cell* cells, std::size_t count, std::string name) {
  static_assert(std::is_trivially_destructible_v<Cell>,
                "rows move as bytes, so their cells must be plain data");
  return {.memory = {.data = reinterpret_cast<std::byte*>(const_cast<Cell*>(cells)),
                     .cell_bytes = sizeof(Cell),
                     .extents = {static_cast<std::int64_t>(count)},
                     .strides = {1}},
          .name = std::move(name)};
}

template <class Array>
Rows rows_of(const Array& array) {
  if constexpr (Kokkos::is_view<Array>::value) {
    static_assert(static_cast<int>(Array::rank) > 0, "a rank-0 View has no rows");
    Rows rows = rows_at(array.data(), array.extent(0), "View '" + array.label() + "'");
    rows.memory.host_accessible =
        Kokkos::SpaceAccessibility<Kokkos::HostSpace, typename Array::memory_space>::accessible;
    for (int dimension = 0; dimension < static_cast<int>(Array::rank); ++dimension) {
      rows.memory.extents[dimension] = static_cast<std::int64_t>(array.extent(dimension));
      rows.memory.strides[dimension] = static_cast<std::int64_t>(array.stride(dimension));
    }
    if (array.size() == 0 && array.extent(0) > 0) rows.memory.cell_bytes = 0;
    return rows;
  } else {
    return rows_at(array.data(), array.size(), "an array");
  }
}

template <class Cell>
std::vector<Cell> with_rows(const std::vector<Cell>& /*like*/, std::size_t count) {
  return std::vector<Cell>(count);
}

template <class... Properties>
Kokkos::View<Properties...> with_rows(const Kokkos::View<Properties...>& like, std::size_t count) {
  using View = Kokkos::View<Properties...>;
  using Layout = typename View::array_layout;
  static_assert(!std::is_same_v<Layout, Kokkos::LayoutStride> && !View::memory_traits::is_unmanaged &&
                    View::rank_dynamic > 0,
                "a local View is allocated anew, so it must be managed, not strided, and of any length");
  const Layout layout = like.layout();
  const auto& extents = layout.dimension;
  return View(
      Kokkos::view_alloc(Kokkos::WithoutInitializing, like.label()),
      Layout(count, extents[1], extents[2], extents[3], extents[4], extents[5], extents[6], extents[7]));
}

/// Has `place` take the rows that this rank gets in exchange for those of `array`.
template <class Array, class Place>
Rows local_rows_of(const Array& array, Place& place) {
  Rows rows = rows_of(array);
  rows.resized = [&place](std::int64_t count) {
    const auto fresh = std::make_shared<Place>(with_rows(place, static_cast<std::size_t>(count)));
    Rows taken = rows_of(*fresh);
    taken.adopt = [&place, fresh] { place = std::move(*fresh); };
    return taken;
  };
  return rows;
}

template <class Data>
void list_rows(Data& data, [[maybe_unused]] bool only_written, std::vector<Rows>& rows) {
  using Plain = std::remove_const_t<Data>;
  if constexpr (is_local<Plain>) {
    using Array = decltype(data.data);
    static_assert(std::is_lvalue_reference_v<Array> && !std::is_const_v<std::remove_reference_t<Array>>,
                  "local() needs a variable that is not const, because it is assigned the new rows");
    rows.push_back(local_rows_of(data.data, data.data));
  } else if constexpr (Kokkos::is_view<Plain>::value || requires { data.begin(), data.data(); }) {
    static_assert(!std::is_const_v<std::remove_pointer_t<decltype(data.data())>>,
                  "rows that are const cannot arrive");
    rows.push_back(rows_of(data));
  } else {
    list_declared_rows([&data](Binder& binder) { binder.copy(data); }, only_written, rows);
  }
}

template <class To, class From>
void copy_bytes(std::byte* to, const std::byte* from, std::size_t bytes) {
  Kokkos::deep_copy(
      Kokkos::View<char*, To, Kokkos::MemoryUnmanaged>(reinterpret_cast<char*>(to), bytes),
      Kokkos::View<const char*, From, Kokkos::MemoryUnmanaged>(reinterpret_cast<const char*>(from), bytes));
}

template <class Device = Kokkos::DefaultExecutionSpace::memory_space>
KokkosServices kokkos_services() {
  KokkosServices services{[]() -> int { return Kokkos::DefaultHostExecutionSpace().concurrency(); },
                          [] { Kokkos::fence(); }, nullptr, nullptr};
  if constexpr (!std::is_same_v<Device, Kokkos::HostSpace>) {
    services.from_device = copy_bytes<Kokkos::HostSpace, Device>;
    services.to_device = copy_bytes<Device, Kokkos::HostSpace>;
  }
  return services;
}

}  // namespace glinda::detail

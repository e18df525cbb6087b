#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace glinda {

/// Who runs a call's elements.
enum class Mode : std::uint8_t {
  /// All host threads, cut by cost, heaviest first, with stealing.
  balanced,
  /// The same cuts without the stealing, whose cost shows in a call of some microseconds.
  cut,
  /// All host threads, one equal block each, as Kokkos does by default.
  blocks,
  one_thread,
  /// All host threads and the accelerators at once.
  split,
  device,
  /// The form starts its own threads: a team loop under Kokkos's scheduler, or a call into another library.
  kokkos,
};

inline constexpr std::array<std::string_view, 7> mode_names{"balanced", "cut",    "blocks", "one-thread",
                                                            "split",    "device", "kokkos"};

constexpr std::string_view name(Mode mode) { return mode_names.at(static_cast<std::size_t>(mode)); }
constexpr bool uses_host(Mode mode) { return mode != Mode::device; }
constexpr bool uses_device(Mode mode) { return mode == Mode::split || mode == Mode::device; }
/// True for the host modes in which no thread helps another.
constexpr bool has_fixed_shares(Mode mode) {
  return mode == Mode::cut || mode == Mode::blocks || mode == Mode::one_thread;
}

/// One way to run a loop. A form is one of the loop's own implementations, such as lanes or a tiling.
struct Variant {
  Mode mode = Mode::balanced;
  std::uint8_t form = 0;
  std::uint8_t device_form = 0;

  bool operator==(const Variant&) const = default;
};

}  // namespace glinda

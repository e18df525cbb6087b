#pragma once

// The forms that Glinda derives from a user's loop. The first of each list is where tuning starts.

#include <array>

#include "glinda/detail/loop.hpp"

namespace glinda::detail {

inline constexpr std::array range_forms{Form{"in-order"}};
/// Narrower windows break up the runs of equal cost, and wider ones fall out of the first-level cache.
inline constexpr std::array hinted_range_forms{Form{"in-order"}, Form{"sorted", 1024},
                                               Form{"sorted-512", 512},
                                               Form{.name = "sorted-256", .window = 256, .offline = true},
                                               Form{.name = "sorted-4096", .window = 4096, .offline = true}};
inline constexpr std::array tile_forms{Form{"rows"}, Form{"square-tiles"},
                                       Form{.name = "given-tiles", .plain = true}};
inline constexpr std::array step_forms{Form{"lanes"}, Form{.name = "scalar", .plain = true}};
inline constexpr std::array team_forms{Form{.name = "as-written", .own_threads = true},
                                       Form{.name = "dynamic", .own_threads = true},
                                       Form{.name = "dynamic-1", .own_threads = true}};
inline constexpr std::array item_forms{Form{"vector"}, Form{.name = "by-element", .plain = true},
                                       Form{"sorted", 1024},
                                       Form{.name = "merge-path", .unsplittable = true}};

/// For anywhere() loops. The last serves only loops with a cost hint.
inline constexpr std::array device_forms{Form{"block-128", 0, 128}, Form{"block-32", 0, 32},
                                         Form{"block-256", 0, 256}, Form{"sorted-warps", 1024, 128}};
inline constexpr std::array device_step_forms{Form{"refill", 0, 128, Order::forward, true},
                                              Form{"block-128", 0, 128}, Form{"block-32", 0, 32}};
inline constexpr std::array device_reduce_forms{Form{"block-128", 0, 128}};

/// The last needs scratch memory, and so serves only anywhere() loops.
inline constexpr std::array device_item_forms{Form{"block-128", 0, 128},
                                              Form{.name = "vector-4", .block = 128, .lanes = 4},
                                              Form{.name = "vector-32", .block = 128, .lanes = 32},
                                              Form{.name = "merge-path", .block = 128, .unsplittable = true}};

/// For loops that stay on a GPU. The last serves only loops with a cost hint.
inline constexpr std::array gpu_range_forms{Form{"as-written"},
                                            Form{"block-32", 0, 32},
                                            Form{"block-256", 0, 256},
                                            Form{"reversed", 0, 128, Order::reversed},
                                            Form{"interleaved", 0, 128, Order::interleaved},
                                            Form{"sorted-warps", 1024, 128}};
inline constexpr std::array gpu_tile_forms{Form{"as-written"}, Form{"rows"}, Form{"square-tiles"}};
inline constexpr std::array gpu_bounded_forms{Form{"as-written"}, Form{"block-64", 0, 64}};

inline constexpr std::array<std::span<const Form>, 11> all_forms{
    item_forms,   device_item_forms, hinted_range_forms, tile_forms,     step_forms,       team_forms,
    device_forms, device_step_forms, gpu_range_forms,    gpu_tile_forms, gpu_bounded_forms};

}  // namespace glinda::detail

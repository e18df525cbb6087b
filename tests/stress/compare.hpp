#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>

namespace glinda::stress {

/// Throws, naming the first cell that differs.
inline void compare(const std::string& what, const std::int64_t* found,
                    std::span<const std::int64_t> expected) {
  const auto [right, wrong] = std::mismatch(expected.begin(), expected.end(), found);
  if (right == expected.end()) return;
  throw std::runtime_error("wrong result: " + what + "(" + std::to_string(wrong - found) + ") is " +
                           std::to_string(*wrong) + ", not " + std::to_string(*right));
}

}  // namespace glinda::stress

#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/sparse/spmv.hpp"

namespace glinda::sparse {

/// Counts the triangles of a square matrix's simple undirected graph. Kokkos must be initialised while this
/// lives.
class Triangles {
 public:
  static constexpr std::string_view label = "triangles";

  explicit Triangles(const Matrix& graph);
  Triangles(const Triangles&) = delete;
  Triangles& operator=(const Triangles&) = delete;
  ~Triangles();

  /// Plain Kokkos merges sorted lists; Glinda also has two other ways.
  std::int64_t count(Engine engine = Engine::glinda);

  /// What glinda::check_variants() finds.
  std::vector<std::string> check() const;

 private:
  struct Data;
  std::unique_ptr<Data> data_;
};

}  // namespace glinda::sparse

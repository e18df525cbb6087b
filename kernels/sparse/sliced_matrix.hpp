#pragma once

#include <cstdint>
#include <vector>

#include "kernels/sparse/matrix.hpp"

namespace glinda::sparse {

/// A matrix laid out for the host's SIMD units, after SELL-C-sigma (Kreutzer et al., 2014): rows of about
/// one length are interleaved eight at a time, so a product has eight independent sums and loops whose ends
/// can be predicted. Nothing is padded, so an infinite x spreads no further than it should.
class SlicedMatrix {
 public:
  explicit SlicedMatrix(const Matrix& matrix);

  /// y = A x, in glinda::parallel_for loops.
  void multiply(const double* x, double* y);

  /// What one product reads, x aside.
  std::size_t bytes() const;

 private:
  static constexpr int lanes = 8;
  /// Longer rows are cut into pieces, whose sums are added afterwards. A length then fits in a byte.
  static constexpr int longest_piece = 255;

  struct Slice {
    /// Into the entries: `common` for each lane, interleaved, and then the rest of each lane in turn.
    int first_entry = 0;
    std::uint8_t common = 0;
    bool ragged = false;
    /// The lanes are rows `first_row` and on, with no rest, so that their targets need not be read.
    bool plain = false;
    int first_row = 0;
  };

  struct Piece {
    int first_entry = 0;
    int length = 0;
    /// A row of y, or ~k for the k-th of the partial sums.
    int target = 0;
  };

  void add_slices(const Matrix& matrix, std::vector<Piece>& pieces);

  void renumber_columns(int columns);

  template <class Column, class Value>
  void run_slices(const Column* columns, const Value* values, const double* x, double* y);

  std::vector<Slice> slices_;
  /// For each lane of each slice.
  std::vector<int> targets_;
  std::vector<std::uint8_t> rests_;
  /// The narrowest types that lose nothing. Of each pair one is in use; no values means that all are 1.
  std::vector<std::uint16_t> short_columns_;
  std::vector<int> columns_;
  std::vector<float> short_values_;
  std::vector<double> values_;

  /// If not empty, columns are numbered by how often they occur, and x is first copied into that order.
  std::vector<int> original_columns_;
  std::vector<double> renumbered_x_;

  /// The rows that were cut, and where their partial sums start. The last sum takes the unused lanes.
  std::vector<int> long_rows_;
  std::vector<int> partial_starts_{0};
  std::vector<double> partials_;
};

}  // namespace glinda::sparse

#include "kernels/sparse/spmv.hpp"

#include <optional>
#include <stdexcept>

#include "kernels/sparse/host_views.hpp"
#include "kernels/sparse/row_products.hpp"
#include "kernels/sparse/sliced_matrix.hpp"

namespace glinda::sparse {

struct Spmv::Data {
  const Matrix& matrix;
  RowProducts<Kokkos::HostSpace> rows;
  std::optional<SlicedMatrix> sliced;
};

Spmv::Spmv(const Matrix& matrix)
    : data_(new Data{matrix,
                     {reads(to_view("starts", matrix.starts)).unchanging(),
                      reads(to_view("columns", matrix.indices)).unchanging(),
                      reads(to_view("values", matrix.values)).unchanging()}}) {}

Spmv::~Spmv() = default;

void Spmv::multiply(std::span<const double> x, std::span<double> y, Engine engine) {
  const Matrix& matrix = data_->matrix;
  if (std::ssize(x) != matrix.columns || std::ssize(y) != matrix.rows)
    throw std::invalid_argument("the vectors do not fit the matrix");
  const HostRange range(0, matrix.rows);
  const auto rows = [&]() -> const RowProducts<Kokkos::HostSpace>& {
    data_->rows.x = reads(HostView<const double>(x.data(), x.size()));
    data_->rows.y = writes(HostView<double>(y.data(), y.size())).by_row();
    return data_->rows;
  };
  if (engine == Engine::kokkos) return Kokkos::parallel_for("spmv baseline", range, rows());
  const auto by_rows = [&] { glinda::parallel_items("spmv rows", partition(range).anywhere(), rows()); };
  const auto by_slices = [&] {
    if (!data_->sliced) data_->sliced.emplace(matrix);
    data_->sliced->multiply(x.data(), y.data());
  };
  glinda::parallel_variants(label, range, on_host("rows", by_rows), on_host("slices", by_slices));
}

}  // namespace glinda::sparse

// Sparse products on a GPU, with all data resident there: plain Kokkos, cuSPARSE, Glinda's own forms, and
// Glinda with cuSPARSE as one more variant.

#include <cusparse.h>

#include "benchmarks/matrices.hpp"
#include "benchmarks/peers.hpp"
#include "kernels/sparse/host_views.hpp"
#include "kernels/sparse/row_products.hpp"

namespace glinda::bench {
namespace {

using Products = sparse::RowProducts<Kokkos::CudaSpace>;

void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) throw std::runtime_error(cusparseGetErrorString(status));
}

class Cusparse {
 public:
  explicit Cusparse(const Products& p) {
    check(cusparseCreate(&handle_));
    check(cusparseCreateConstCsr(&a_, p.y.size(), p.x.size(), p.values.size(), p.starts.data(),
                                 p.columns.data(), p.values.data(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                 CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    check(cusparseCreateConstDnVec(&x_, p.x.size(), p.x.data(), CUDA_R_64F));
    check(cusparseCreateDnVec(&y_, p.y.size(), p.y.data(), CUDA_R_64F));
    std::size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    buffer_ = Kokkos::View<char*, Kokkos::CudaSpace>("buffer", bytes + 1);
    call(cusparseSpMV_preprocess, buffer_.data());
    Kokkos::fence();
  }

  Cusparse(const Cusparse&) = delete;
  Cusparse& operator=(const Cusparse&) = delete;

  ~Cusparse() {
    cusparseDestroyDnVec(y_);
    cusparseDestroyDnVec(x_);
    cusparseDestroySpMat(a_);
    cusparseDestroy(handle_);
  }

  void multiply(const Kokkos::Cuda& instance) const {
    check(cusparseSetStream(handle_, instance.cuda_stream()));
    call(cusparseSpMV, buffer_.data());
  }

 private:
  template <class Function, class Last>
  void call(Function function, Last last) const {
    const double one = 1;
    const double zero = 0;
    check(function(handle_, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a_, x_, &zero, y_, CUDA_R_64F,
                   CUSPARSE_SPMV_ALG_DEFAULT, last));
  }

  cusparseHandle_t handle_ = nullptr;
  cusparseConstSpMatDescr_t a_ = nullptr;
  cusparseConstDnVecDescr_t x_ = nullptr;
  cusparseDnVecDescr_t y_ = nullptr;
  Kokkos::View<char*, Kokkos::CudaSpace> buffer_;
};

template <class Value>
Kokkos::View<Value*, Kokkos::CudaSpace> on_device(const std::vector<Value>& values) {
  const Kokkos::View<Value*, Kokkos::CudaSpace> copy("copy", values.size());
  Kokkos::deep_copy(copy, sparse::to_view("original", values));
  return copy;
}

void measure(Suite& suite, const std::string& name, const sparse::Matrix& matrix) {
  const Products products{
      reads(on_device(matrix.starts)).unchanging(), reads(on_device(matrix.indices)).unchanging(),
      reads(on_device(matrix.values)).unchanging(),
      reads(Products::View<const double>(on_device(std::vector<double>(matrix.columns, 1.5)))),
      writes(Products::View<double>("y", matrix.rows)).by_row()};
  const Cusparse cusparse(products);
  const Kokkos::RangePolicy<Kokkos::Cuda, Kokkos::IndexType<int>> rows(0, matrix.rows);
  const auto add = [&](const std::string& contender, const std::function<void()>& run) {
    suite.add(
        name, contender,
        [run] {
          run();
          Kokkos::Cuda().fence();
        },
        40);
  };
  add("kokkos", [&] { Kokkos::parallel_for(rows, products); });
  add("cusparse", [&] { cusparse.multiply(Kokkos::Cuda()); });
  add("items", [&] { glinda::parallel_items(name, partition(rows).anywhere(), products); });
  add("variants", [&] {
    glinda::parallel_variants(name, rows, each("rows", products),
                              on_gpu("cusparse", [&](const Kokkos::Cuda& gpu) { cusparse.multiply(gpu); }));
  });
  suite.run();
}

}  // namespace
}  // namespace glinda::bench

int main(int argc, char** argv) {
  using namespace glinda::bench;
  const Environment environment;
  Suite suite(argc, argv, 3);
  std::vector<double> items;
  std::vector<double> variants;
  for (const MatrixCase& one : matrix_cases(1e7)) {
    measure(suite, one.name, one.make());
    const double best = suite.best_seconds(one.name, {"kokkos", "cusparse"});
    items.push_back(best / suite.seconds(one.name, "items"));
    variants.push_back(best / suite.seconds(one.name, "variants"));
  }
  suite.print_table();
  print_figure("gpu_spmv_items_vs_best_peer", geometric_mean(items));
  print_figure("gpu_spmv_variants_vs_best_peer", geometric_mean(variants));
}

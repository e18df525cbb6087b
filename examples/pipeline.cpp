// A batch of images with unequal numbers of features, as tasks. Try it with GLINDA_DEVICES=host,emulated.

#include <iostream>
#include <vector>

#include "feature_pipeline.hpp"

namespace {

glinda::Future<int> submit(glinda::Pool& pool, const features::Image<>& image) {
  image.for_each_stage([&](const char* label, int count, const auto& body) {
    pool.parallel_for(label, glinda::partition(count).anywhere(), body);
  });
  const auto counts = glinda::reads(image.counts);
  const auto add = KOKKOS_LAMBDA(int row, int& sum) { sum += counts(row); };
  return pool.parallel_reduce<int>("count", glinda::partition(image.side).anywhere(), add);
}

void find_features() {
  std::mt19937 random(1);
  glinda::Pool pool;
  std::vector<glinda::Future<int>> totals;
  for (const int blobs : {10, 900, 40, 5, 200, 20}) totals.push_back(submit(pool, {384, blobs, random}));
  for (const auto& total : totals) std::cout << total.get() << " features\n";
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  find_features();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

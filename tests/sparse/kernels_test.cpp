#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <random>
#include <set>

#include "glinda/settings.hpp"
#include "kernels/sparse/pagerank.hpp"
#include "kernels/sparse/triangles.hpp"

namespace glinda::sparse {
namespace {

/// A few rows and columns have most of the entries. Values are 1, small whole numbers, or any.
Matrix random_matrix(std::mt19937& random, int rows, int columns, int entries, int kind) {
  const auto skewed = [&](int size) {
    return static_cast<int>(size * std::pow(std::uniform_real_distribution()(random), 4));
  };
  std::vector<Entry> all(entries);
  for (Entry& entry : all)
    entry = {skewed(rows), skewed(columns), kind == 2 ? std::normal_distribution()(random) : 1};
  Matrix matrix = make_matrix(rows, columns, all);
  if (kind == 0) std::ranges::fill(matrix.values, 1);
  return matrix;
}

TEST(Spmv, MatchesPlainKokkosInEveryLayout) {
  std::mt19937 random(1);
  for (int round = 0; round < 18; ++round) {
    const Matrix matrix = random_matrix(random, round < 3 ? 1 : 1 + static_cast<int>(random() % 9000),
                                        round % 2 == 0 ? 900 : 70'000,
                                        round == 5   ? 0
                                        : round == 7 ? 900'000
                                                     : 20'000,
                                        round % 3);
    std::vector<double> x(matrix.columns);
    for (double& value : x) value = std::normal_distribution()(random);
    x[7] = HUGE_VAL;  // It must reach only the rows that have that column.
    std::vector<double> expected(matrix.rows);
    Spmv spmv(matrix);
    spmv.multiply(x, expected, Engine::kokkos);
    for (const Settings& settings : {Settings{.variant = "@slices"},
                                     {.variant = "@rows,merge-path"},
                                     {.devices = "host,emulated", .split = 0.5, .variant = "@rows"}}) {
      configure(settings);
      std::vector<double> y(matrix.rows, NAN);
      spmv.multiply(x, y);
      ASSERT_THAT(y, testing::Pointwise(testing::DoubleNear(1e-9), expected))
          << round << " " << settings.variant;
    }
  }
}

TEST(PageRank, SolvesASmallGraphExactly) {
  // 0 -> 1, and 1 has no links: r0 = 0.075 + 0.425 r1, and r0 + r1 = 1.
  PageRank pagerank(make_matrix(2, 2, {{0, 1, 5}}));
  for (const Engine engine : {Engine::glinda, Engine::kokkos}) {
    EXPECT_THAT(pagerank.solve(engine).ranks,
                testing::Pointwise(testing::DoubleNear(1e-9), {0.5 / 1.425, 0.925 / 1.425}));
  }
}

TEST(PageRank, MatchesPlainKokkosWhileTuning) {
  std::mt19937 random(2);
  PageRank pagerank(random_matrix(random, 3000, 3000, 20'000, 2));
  const std::vector<double> ranks = pagerank.solve().ranks;
  EXPECT_NEAR(std::reduce(ranks.begin(), ranks.end()), 1, 1e-9);
  EXPECT_THAT(ranks, testing::Pointwise(testing::DoubleNear(1e-10), pagerank.solve(Engine::kokkos).ranks));
}

std::int64_t triangles_by_brute_force(const Matrix& graph) {
  std::set<std::pair<int, int>> edges;
  for (int a = 0; a < graph.rows; ++a) {
    for (const int b : graph.row(a)) {
      if (a != b) edges.emplace(std::min(a, b), std::max(a, b));
    }
  }
  std::int64_t count = 0;
  for (const auto& [a, b] : edges) {
    for (int c = b + 1; c < graph.rows; ++c)
      count += edges.contains({a, c}) && edges.contains({b, c}) ? 1 : 0;
  }
  return count;
}

TEST(Triangles, EveryVariantMatchesBruteForce) {
  std::mt19937 random(3);
  for (const int vertices : {1, 3, 40, 150}) {
    const Matrix graph = random_matrix(random, vertices, vertices, 12 * vertices, 0);
    const std::int64_t expected = triangles_by_brute_force(graph);
    Triangles triangles(graph);
    EXPECT_THAT(triangles.check(), testing::IsEmpty());
    EXPECT_EQ(triangles.count(Engine::kokkos), expected);
    for (const char* devices : {"", "host,emulated"}) {
      configure({.devices = devices});
      for (int call = 0; call < 40; ++call) ASSERT_EQ(triangles.count(), expected);
    }
  }
}

}  // namespace
}  // namespace glinda::sparse

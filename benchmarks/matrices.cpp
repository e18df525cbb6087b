#include "benchmarks/matrices.hpp"

#include <fmt/format.h>

#include <cmath>
#include <random>

#include "apps/sparse/matrix_reader.hpp"
#include "tests/support.hpp"

namespace glinda::bench {
namespace {

using sparse::Entry;

/// Graph500's parameters. Values are random, so that they cannot be stored in fewer bytes.
sparse::Matrix rmat(double count) {
  const int scale = static_cast<int>(std::round(std::log2(count / 16)));
  std::mt19937_64 random(scale);
  std::vector<Entry> entries(static_cast<std::size_t>(count));
  for (Entry& entry : entries) {
    std::uint64_t bits = 0;
    for (int level = 0; level < scale; ++level, bits >>= 8U) {
      if (level % 8 == 0) bits = random();
      const std::uint64_t draw = bits & 255U;  // 0.57, 0.19, 0.19 and 0.05 of 256.
      entry.row = 2 * entry.row + static_cast<int>(draw >= 195);
      entry.column = 2 * entry.column + static_cast<int>((draw >= 146) != (draw >= 195) || draw >= 243);
    }
    entry.value = std::uniform_real_distribution()(random);
  }
  return sparse::make_matrix(1 << scale, 1 << scale, std::move(entries));
}

/// The diagonal, and a full first row and column.
sparse::Matrix arrowhead(double count) {
  const int n = static_cast<int>(count / 3);
  std::vector<Entry> entries;
  entries.reserve(3 * static_cast<std::size_t>(n));
  for (int i = 0; i < n; ++i)
    entries.insert(entries.end(), {{i, i, 1.0 / (i + 3)}, {0, i, 1.0 / (i + 5)}, {i, 0, 1.0 / (i + 7)}});
  return sparse::make_matrix(n, n, std::move(entries));
}

}  // namespace

std::vector<MatrixCase> matrix_cases(double max_entries) {
  std::vector<MatrixCase> cases;
  for (const std::string name :
       {"adder_dcop_05.mtx", "ani4.mtx", "rajat01.mtx", "bcsstk13.mtx", "facebook_combined.txt.gz",
        "wiki-Vote.txt", "email-Enron.txt", "soc-Slashdot0902.txt.gz"}) {
    const auto file = test::data_file("matrices/" + name);
    if (exists(file))
      cases.push_back({name.substr(0, name.find('.')), [file] { return sparse::read_matrix(file); }});
  }
  for (int exponent = 4; std::pow(10, exponent) <= max_entries; ++exponent) {
    const double count = std::pow(10, exponent);
    cases.push_back({fmt::format("rmat-1e{}", exponent), [count] { return rmat(count); }});
    cases.push_back({fmt::format("arrowhead-1e{}", exponent), [count] { return arrowhead(count); }});
  }
  return cases;
}

bool is_skewed(const sparse::Matrix& matrix) {
  std::size_t longest = 0;
  for (int row = 0; row < matrix.rows; ++row) longest = std::max(longest, matrix.row(row).size());
  return static_cast<double>(longest) * matrix.rows > 10.0 * static_cast<double>(matrix.entries());
}

}  // namespace glinda::bench

#include <gmock/gmock.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "apps/sparse/matrix_reader.hpp"
#include "tests/support.hpp"

namespace glinda::sparse {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Samples : public testing::TestWithParam<std::string> {};

void check_sample(const std::filesystem::path& file, const std::vector<std::string>& expected) {
  enum Column { rows = 1, columns, entries, mean_row, max_row, empty_rows, sum_y, sum_abs_terms, triangles };
  const auto value = [&](Column column) { return std::stod(expected.at(column)); };
  const Matrix matrix = read_matrix(file);
  std::size_t longest = 0;
  int empty = 0;
  double magnitude = 0;
  for (int row = 0; row < matrix.rows; ++row) {
    longest = std::max(longest, matrix.row(row).size());
    empty += matrix.row(row).empty() ? 1 : 0;
  }
  for (std::size_t i = 0; i < matrix.values.size(); ++i)
    magnitude += std::abs(matrix.values[i]) * (1 + matrix.indices[i] % 7);
  EXPECT_THAT(std::tuple(matrix.columns, longest, empty),
              testing::FieldsAre(value(columns), value(max_row), value(empty_rows)));
  EXPECT_NEAR(magnitude, value(sum_abs_terms), 1e-12 * magnitude);

  const test::TemporaryFolder folder;
  const auto run = [&](const std::string& kernel) {
    return nlohmann::json::parse(
        test::run_in(folder, "glinda-sparse " + kernel + " --json --runs 7 '" + file.string() + "'").out);
  };
  const nlohmann::json product = run("spmv");
  EXPECT_EQ(product["rows"], value(rows));
  EXPECT_EQ(product["entries"], value(entries));
  EXPECT_NEAR(product["sum_y"], value(sum_y), 1e-12 * magnitude);
  if (expected.size() > triangles) {
    EXPECT_EQ(run("triangles")["triangles"], value(triangles));
  }
}

TEST_P(Samples, GiveEveryExpectedValue) {
  std::ifstream table(test::data_file(GetParam() + "/expected.csv"));
  std::string line;
  if (!std::getline(table, line)) GTEST_SKIP() << "no sample matrices";
  while (std::getline(table, line)) {
    SCOPED_TRACE(line);
    std::erase(line, '\r');
    std::vector<std::string> cells;
    std::istringstream row(line);
    for (std::string cell; std::getline(row, cell, ',');) cells.push_back(cell);
    check_sample(test::data_file(GetParam() + "/" + cells.front()), cells);
  }
}

INSTANTIATE_TEST_SUITE_P(Folders, Samples, testing::Values("matrices", "mtx-forms"));

Matrix read_text(const std::string& name, std::string_view text) {
  const test::TemporaryFolder folder;
  return read_matrix(folder.write(name, text));
}

TEST(MatrixReader, ReadsAnEdgeListHoweverItWasSaved) {
  for (const std::string_view text :
       {"# Nodes: 3 Edges: 2\n0\t2.0\n2e0\t1\n", "\xEF\xBB\xBFVotes of 2008\r\nfrom,to\r\n0,2\r\n\r\n2,1",
        "\"a\";\"b\";\"time\"\r\"0\";\"2\";9.5\r;;\r2;1;10\r"}) {
    const Matrix graph = read_text("edges.csv", text);
    EXPECT_THAT(graph.starts, ElementsAre(0, 1, 1, 2)) << text;
    EXPECT_THAT(graph.indices, ElementsAre(2, 1)) << text;
  }
}

TEST(MatrixReader, ReadsLinesAcrossItsBlocks) {
  std::string text;
  for (int i = 0; i < 300'000; ++i) text += std::to_string(i) + " 0\r\n";
  EXPECT_EQ(read_text("long.txt", text).entries(), 300'000);
}

TEST(MatrixReader, MirrorsEveryBatchOfALongFile) {
  constexpr int size = 50'000;
  std::string text = "%%MatrixMarket matrix coordinate integer skew-symmetric\n50000 50000 49999\n";
  std::vector<double> expected;
  for (int row = 2; row <= size; ++row) text += std::to_string(row) + " 1 " + std::to_string(row) + "\n";
  for (const int sign : {-1, 1}) {
    for (int row = 2; row <= size; ++row) expected.push_back(sign * row);
  }
  EXPECT_EQ(read_text("long.mtx", text).values, expected);
}

TEST(MatrixReader, NamesWhatIsWrong) {
  const std::string banner = "%%MatrixMarket matrix coordinate real general\n";
  for (const auto& [name, text, cause] : std::vector<std::tuple<std::string, std::string, std::string>>{
           {"a.mtx", banner + "2 2 1\n3 1 1\n",
            "line 3: the row is \"3\", but must be a whole number from 1 to 2"},
           {"a.mtx", banner + "2 2 1\n1 0 1\n", "the column is \"0\""},
           {"a.mtx", banner + "2 2 900000000\n1 1 1\n", "ends after 1 of its 900000000 entries"},
           {"a.mtx", banner + "2 2 1\n1 1 1\n2 2 1\n", "more than the 1 entries"},
           {"a.mtx", banner + "2 2 1\n1 1 1,5\n", "\"1,5\" is not a finite number"},
           {"a.mtx", banner + "2 2 1\n1 1 +-1\n", "\"+-1\" is not a finite number"},
           {"a.mtx", banner + "2 2 1\n1 1 -1e308\n", "1e308 or more"},
           {"a.mtx", banner + "2 2 2\n1 1 9e307\n1 1 9e307\n", "the sum of its duplicates"},
           {"a.mtx", banner + "400000000 2 1\n1 1 1\n", "absurd"},
           {"a.mtx", banner + "99999999999999999999 2 1\n", "the number of rows"},
           {"a.mtx", "%%MatrixMarket matrix array real general\n100000 100000\n", "over 1000000000 entries"},
           {"a.mtx", "%%MatrixMarket matrix coordinate complex general\n", "complex"},
           {"a.mtx", "2 2 1\n1 1 1\n", "no %%MatrixMarket banner"},
           {"a.txt", "# Edges: 3\n0 1\n", "ends after 1 of its 3 edges"},
           {"a.txt", "0 1\n2\n", "line 2: the second vertex is missing"},
           {"a.txt", "#DIV/0! 1\n0 1\n", "line 1: the first vertex"},
           {"a.txt", "about 3 1\n0 1\n", "line 1: the first vertex"},
           {"a.txt", "0 1\n-2 1\n", "the first vertex is \"-2\""},
           {"a.txt", "0 400000000\n", "absurd"},
           {"a.txt", "", "nor any edges"},
           {"a.gz", std::string("\x1F\x8B\x08\0\0\0\0\0\0\x03\x33\x50", 12), "unexpected end of file"},
       }) {
    try {
      read_text(name, text);
      ADD_FAILURE() << "accepted " << text;
    } catch (const std::runtime_error& error) {
      EXPECT_THAT(error.what(), HasSubstr(cause));
    }
  }
}

TEST(SparseCommand, RanksAGraphAndRefusesARectangle) {
  const test::TemporaryFolder folder;
  folder.write("star.txt", "1 0\n2 0\n3 0\n");
  EXPECT_THAT(test::run_in(folder, "glinda-sparse pagerank star.txt --runs 2").out,
              testing::AllOf(HasSubstr("[{\"vertex\":0,"), HasSubstr("plan:"), HasSubstr("in plain Kokkos")));
  folder.write("wide.mtx", "%%MatrixMarket matrix coordinate pattern general\n1 2 1\n1 2\n");
  const test::Finished run = test::run_in(folder, "glinda-sparse triangles wide.mtx");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("must be square"));
}

}  // namespace
}  // namespace glinda::sparse

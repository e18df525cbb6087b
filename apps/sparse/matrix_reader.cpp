#include "apps/sparse/matrix_reader.hpp"

#include <fmt/format.h>
#include <suitesparse/cholmod.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdio>

#include "apps/sparse/lines.hpp"

namespace glinda::sparse {
namespace {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& character : lower)
    character = static_cast<char>(std::tolower(static_cast<unsigned char>(character)));
  return lower;
}

bool is_comment(const Lines& lines) {
  const std::string_view first = lines.words().front();
  const bool spreadsheet_error = first == "#N/A" || (first.size() > 4 && first.ends_with('!'));
  return first.starts_with('%') || (first.starts_with('#') && !spreadsheet_error);
}

bool is_banner(const Lines& lines) {
  return is_comment(lines) && lower_case(lines.words().front()).ends_with("%matrixmarket");
}

bool next_data(Lines& lines) {
  while (lines.next()) {
    if (!is_comment(lines)) return true;
  }
  return false;
}

/// Vectors as long as the matrix must fit in memory, so a tiny file may not claim a vast size.
void check_size(const Lines& lines, std::int64_t dimension, std::int64_t entries) {
  if (dimension <= 20'000'000 + 100 * entries) return;
  throw std::runtime_error(
      fmt::format("{}: a size of {} is absurd for {} entries; number the vertices consecutively",
                  lines.name(), dimension, entries));
}

/// The file with nothing but its banner, size and entries, all checked. CHOLMOD would take an index of 0 to
/// mean that all are counted from 0, read "1,5" as 1, and ignore surplus entries.
std::string checked_matrix_market(Lines& lines) {
  std::string text = lower_case(fmt::format("{}\n", fmt::join(lines.words(), " ")));
  const auto names = [&text](std::string_view word) {
    return text.find(fmt::format(" {}", word)) != std::string::npos;
  };
  const bool dense = names("matrix array");
  const bool pattern = names("pattern");
  const bool skew = names("skew-symmetric");
  const bool mirrored = skew || names("symmetric");
  if (names("complex") || names("hermitian")) lines.fail("complex matrices are not supported");
  if (!(dense || names("matrix coordinate")) ||
      !(names("real") || names("integer") || names("double") || (pattern && !dense)) ||
      !(mirrored || names("general"))) {
    lines.fail(
        "the banner must name: matrix, coordinate or array, real or integer or pattern, and general or "
        "symmetric or skew-symmetric");
  }
  text = fmt::format("%%MatrixMarket matrix {} {} {}\n", dense ? "array" : "coordinate",
                     pattern ? "pattern" : "real",
                     skew       ? "skew-symmetric"
                     : mirrored ? "symmetric"
                                : "general");

  if (!next_data(lines)) lines.fail("the file ends before its size line");
  const std::int64_t rows = lines.integer(0, "number of rows", 0, max_dimension);
  const std::int64_t columns = lines.integer(1, "number of columns", 0, max_dimension);
  if (mirrored && rows != columns) lines.fail("a symmetric matrix must be square");
  const std::int64_t entries = !dense     ? lines.integer(2, "number of entries", 0, max_stored_entries)
                               : mirrored ? rows * (rows + (skew ? -1 : 1)) / 2
                                          : rows * columns;
  if (entries > max_stored_entries)
    lines.fail(fmt::format("the matrix has over {} entries", max_stored_entries));
  check_size(lines, std::max(rows, columns), entries);
  text += dense ? fmt::format("{} {}\n", rows, columns) : fmt::format("{} {} {}\n", rows, columns, entries);

  const std::size_t words = dense ? 1 : pattern ? 2 : 3;
  for (std::int64_t entry = 0; entry < entries; ++entry) {
    if (!next_data(lines))
      lines.fail(fmt::format("the file ends after {} of its {} entries", entry, entries));
    if (lines.words().size() != words)
      lines.fail(fmt::format("an entry needs {} numbers, but this has {}", words, lines.words().size()));
    if (!dense)
      fmt::format_to(std::back_inserter(text), "{} {} ", lines.integer(0, "row", 1, rows),
                     lines.integer(1, "column", 1, columns));
    if (!pattern && !std::isfinite(parse<double>(lines.words().back()).value_or(NAN))) {
      lines.fail(fmt::format("the value {:?} is not a finite number", lines.words().back().substr(0, 40)));
    }
    text.append(pattern ? "" : lines.words().back()).push_back('\n');
  }
  if (next_data(lines))
    lines.fail(fmt::format("there are more than the {} entries of the size line", entries));
  return text;
}

class Cholmod {
 public:
  explicit Cholmod(std::string text) {
    cholmod_l_start(&common_);
    common_.print = 0;
    common_.prefer_binary = 1;  // Or a symmetric pattern would be given a Laplacian's values.
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(fmemopen(text.data(), text.size(), "r"),
                                                                 std::fclose);
    int type = 0;
    void* read = stream ? cholmod_l_read_matrix(stream.get(), 0, &type, &common_) : nullptr;
    if (type == CHOLMOD_DENSE) dense_ = static_cast<cholmod_dense*>(read);
    if (type == CHOLMOD_TRIPLET) triplet_ = static_cast<cholmod_triplet*>(read);
  }

  Cholmod(const Cholmod&) = delete;
  Cholmod& operator=(const Cholmod&) = delete;

  ~Cholmod() {
    cholmod_l_free_dense(&dense_, &common_);
    cholmod_l_free_triplet(&triplet_, &common_);
    cholmod_l_finish(&common_);
  }

  Matrix matrix(const std::string& name) const {
    if (dense_ != nullptr) return from_dense();
    if (triplet_ != nullptr) return from_triplet();
    throw std::runtime_error(fmt::format("{}: CHOLMOD could not read it (status {})", name, common_.status));
  }

 private:
  Matrix from_dense() const {
    std::vector<Entry> entries;
    for (std::size_t column = 0; column < dense_->ncol; ++column) {
      for (std::size_t row = 0; row < dense_->nrow; ++row) {
        const double value = static_cast<const double*>(dense_->x)[column * dense_->d + row];
        if (value != 0) entries.push_back({static_cast<int>(row), static_cast<int>(column), value});
      }
    }
    return make_matrix(static_cast<int>(dense_->nrow), static_cast<int>(dense_->ncol), std::move(entries));
  }

  Matrix from_triplet() const {
    std::vector<Entry> entries;
    for (std::size_t i = 0; i < triplet_->nnz; ++i) {
      const auto row = static_cast<int>(static_cast<const std::int64_t*>(triplet_->i)[i]);
      const auto column = static_cast<int>(static_cast<const std::int64_t*>(triplet_->j)[i]);
      const double value = static_cast<const double*>(triplet_->x)[i];
      entries.push_back({row, column, value});
      if (triplet_->stype != 0 && row != column) entries.push_back({column, row, value});
    }
    return make_matrix(static_cast<int>(triplet_->nrow), static_cast<int>(triplet_->ncol),
                       std::move(entries));
  }

  cholmod_common common_{};
  cholmod_dense* dense_ = nullptr;
  cholmod_triplet* triplet_ = nullptr;
};

/// A title may have a number in it, but is not mostly numbers.
bool looks_like_an_edge(const Lines& lines) {
  const auto is_number = [](std::string_view word) { return parse<double>(word).has_value(); };
  return is_number(lines.words().front()) ||
         2 * std::ranges::count_if(lines.words(), is_number) >= std::ssize(lines.words());
}

/// Starts at the file's first line. Text above the first edge is a title or a header.
Matrix read_edge_list(Lines& lines) {
  lines.also_split_at(",;|\"");
  std::vector<Entry> edges;
  std::int64_t promised = 0;
  std::size_t words = 0;
  int vertices = 0;
  for (bool more = !lines.words().empty() || lines.next(); more; more = lines.next()) {
    if (is_banner(lines))
      lines.fail("a Matrix Market banner must be the first line, or the file be named .mtx");
    if (is_comment(lines)) {
      const auto word = std::ranges::find(lines.words(), "Edges:");
      if (lines.words().end() - word > 1) promised = parse<std::int64_t>(word[1]).value_or(0);
      continue;
    }

    if (edges.empty() && !looks_like_an_edge(lines)) continue;
    const Entry edge{static_cast<int>(lines.integer(0, "first vertex", 0, max_dimension - 1)),
                     static_cast<int>(lines.integer(1, "second vertex", 0, max_dimension - 1)), 1};
    if (edges.empty()) words = lines.words().size();
    if (lines.words().size() != words)
      lines.fail(fmt::format("it has {} columns, but the first edge has {}", lines.words().size(), words));
    if (std::ssize(edges) == max_stored_entries)
      lines.fail(fmt::format("the graph has over {} edges", max_stored_entries));
    vertices = std::max({vertices, edge.row + 1, edge.column + 1});
    edges.push_back(edge);
  }
  if (edges.empty())
    throw std::runtime_error(lines.name() + " has neither a Matrix Market banner nor any edges");
  if (std::ssize(edges) < promised)
    lines.fail(fmt::format("the file ends after {} of its {} edges", edges.size(), promised));
  check_size(lines, vertices, std::ssize(edges));
  return make_matrix(vertices, vertices, std::move(edges));
}

}  // namespace

Matrix read_matrix(const std::filesystem::path& file) {
  Lines lines(file);
  const bool named_mtx = lower_case(file.filename().string()).find(".mtx") != std::string::npos;
  bool more = lines.next();
  // Read as an edge list, a Matrix Market file would pass, with its size line for an edge.
  while (named_mtx && more && !is_banner(lines)) more = lines.next();
  if (more && is_banner(lines)) return Cholmod(checked_matrix_market(lines)).matrix(lines.name());
  if (named_mtx) throw std::runtime_error(lines.name() + " has no %%MatrixMarket banner");
  return read_edge_list(lines);
}

}  // namespace glinda::sparse

#include "apps/sparse/matrix_reader.hpp"

#include <fmt/format.h>
#include <suitesparse/cholmod.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdio>
#include <deque>
#include <future>

#include "apps/common/numbers.hpp"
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

struct Banner {
  bool dense = false;
  bool pattern = false;
  bool mirrored = false;
  bool skew = false;
};

Banner read_banner(const Lines& lines) {
  const std::string text = lower_case(fmt::format("{}", fmt::join(lines.words(), " ")));
  const auto names = [&text](std::string_view word) {
    return text.find(fmt::format(" {}", word)) != std::string::npos;
  };
  const Banner banner{names("matrix array"), names("pattern"), names("symmetric") || names("skew-symmetric"),
                      names("skew-symmetric")};
  if (names("complex") || names("hermitian")) lines.fail("complex matrices are not supported");
  const bool has_field =
      names("real") || names("integer") || names("double") || (banner.pattern && !banner.dense);
  if (!(banner.dense || names("matrix coordinate")) || !has_field || !(banner.mirrored || names("general"))) {
    lines.fail(
        "the banner must name: matrix, coordinate or array, real or integer or pattern, and general or "
        "symmetric or skew-symmetric");
  }
  return banner;
}

struct Size {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t entries = 0;
};

Size read_size(Lines& lines, const Banner& banner) {
  if (!next_data(lines)) lines.fail("the file ends before its size line");
  Size size{lines.integer(0, "number of rows", 0, max_dimension),
            lines.integer(1, "number of columns", 0, max_dimension)};
  if (banner.mirrored && size.rows != size.columns) lines.fail("a symmetric matrix must be square");
  if (banner.dense) {
    size.entries =
        banner.mirrored ? size.rows * (size.rows + (banner.skew ? -1 : 1)) / 2 : size.rows * size.columns;
  } else {
    size.entries = lines.integer(2, "number of entries", 0, max_stored_entries);
  }
  if (size.entries > max_stored_entries)
    lines.fail(fmt::format("the matrix has over {} entries", max_stored_entries));
  check_size(lines, std::max(size.rows, size.columns), size.entries);
  return size;
}

void append_entry(const Lines& lines, const Banner& banner, const Size& size, std::string& text) {
  const std::size_t words = (banner.dense ? 0 : 2) + (banner.pattern ? 0 : 1);
  if (lines.words().size() != words)
    lines.fail(fmt::format("an entry needs {} numbers, but this has {}", words, lines.words().size()));
  if (!banner.dense) {
    for (const std::int64_t index :
         {lines.integer(0, "row", 1, size.rows), lines.integer(1, "column", 1, size.columns)}) {
      const fmt::format_int digits(index);
      text.append(digits.data(), digits.size()).push_back(' ');
    }
  }
  const std::string_view value = banner.pattern ? "" : lines.words().back();
  if (!banner.pattern && !std::isfinite(apps::to_number<double>(value).value_or(NAN))) {
    lines.fail(fmt::format("the value {:?} is not a finite number", value.substr(0, 40)));
  }
  text.append(value).push_back('\n');
}

/// The entries from `first` to `last`, all checked, as a file of their own. CHOLMOD would take an index of 0
/// to mean that all are counted from 0, read "1,5" as 1, and ignore surplus entries.
std::string checked_entries(Lines& lines, const Banner& banner, const Size& size, std::int64_t first,
                            std::int64_t last) {
  const char* symmetry = banner.skew ? "skew-symmetric" : banner.mirrored ? "symmetric" : "general";
  std::string text =
      fmt::format("%%MatrixMarket matrix {} {} {}\n{} {} {}\n", banner.dense ? "array" : "coordinate",
                  banner.pattern ? "pattern" : "real", symmetry, size.rows, size.columns,
                  banner.dense ? "" : std::to_string(last - first));
  for (std::int64_t entry = first; entry < last; ++entry) {
    if (!next_data(lines))
      lines.fail(fmt::format("the file ends after {} of its {} entries", entry, size.entries));
    append_entry(lines, banner, size, text);
  }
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

  std::vector<Entry> entries(const std::string& name) const {
    if (dense_ != nullptr) return from_dense();
    if (triplet_ != nullptr) return from_triplet();
    throw std::runtime_error(fmt::format("{}: CHOLMOD could not read it (status {})", name, common_.status));
  }

 private:
  std::vector<Entry> from_dense() const {
    std::vector<Entry> entries;
    for (std::size_t column = 0; column < dense_->ncol; ++column) {
      for (std::size_t row = 0; row < dense_->nrow; ++row) {
        const double value = static_cast<const double*>(dense_->x)[column * dense_->d + row];
        if (value != 0) entries.push_back({static_cast<int>(row), static_cast<int>(column), value});
      }
    }
    return entries;
  }

  std::vector<Entry> from_triplet() const {
    std::vector<Entry> entries;
    entries.reserve(triplet_->nnz);
    for (std::size_t i = 0; i < triplet_->nnz; ++i) {
      const auto row = static_cast<int>(static_cast<const std::int64_t*>(triplet_->i)[i]);
      const auto column = static_cast<int>(static_cast<const std::int64_t*>(triplet_->j)[i]);
      const double value = static_cast<const double*>(triplet_->x)[i];
      entries.push_back({row, column, value});
      if (triplet_->stype != 0 && row != column) entries.push_back({column, row, value});
    }
    return entries;
  }

  cholmod_common common_{};
  cholmod_dense* dense_ = nullptr;
  cholmod_triplet* triplet_ = nullptr;
};

/// CHOLMOD takes several times as long as the check, so it reads batches on other threads meanwhile.
std::vector<Entry> read_entries(Lines& lines, const Banner& banner, const Size& size) {
  const std::int64_t batch = banner.dense ? size.entries : 8192;
  constexpr std::size_t max_threads = 4;
  const auto read = [&name = lines.name()](std::string text) {
    return Cholmod(std::move(text)).entries(name);
  };
  std::vector<Entry> entries;
  std::deque<std::future<std::vector<Entry>>> reading;
  const auto collect_all_but = [&](std::size_t count) {
    for (; reading.size() > count; reading.pop_front()) {
      const std::vector<Entry> more = reading.front().get();
      entries.insert(entries.end(), more.begin(), more.end());
    }
  };
  for (std::int64_t first = 0; first < size.entries; first += batch) {
    std::string text = checked_entries(lines, banner, size, first, std::min(first + batch, size.entries));
    collect_all_but(max_threads - 1);
    reading.push_back(
        std::async(size.entries > batch ? std::launch::async : std::launch::deferred, read, std::move(text)));
  }
  if (next_data(lines))
    lines.fail(fmt::format("there are more than the {} entries of the size line", size.entries));
  collect_all_but(0);
  return entries;
}

Matrix read_matrix_market(Lines& lines) {
  const Banner banner = read_banner(lines);
  const Size size = read_size(lines, banner);
  Matrix matrix = make_matrix(static_cast<int>(size.rows), static_cast<int>(size.columns),
                              read_entries(lines, banner, size));
  // CHOLMOD reads 1e308 as infinity, and duplicates may add up to it.
  if (!std::ranges::all_of(matrix.values, [](double value) { return std::isfinite(value); }))
    throw std::runtime_error(lines.name() +
                             ": an entry, or the sum of its duplicates, is 1e308 or more in size");
  return matrix;
}

/// A title may have a number in it, but is not mostly numbers.
bool looks_like_an_edge(const Lines& lines) {
  const auto is_number = [](std::string_view word) { return apps::to_number<double>(word).has_value(); };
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
      if (lines.words().end() - word > 1) promised = apps::to_number<std::int64_t>(word[1]).value_or(0);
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
  if (more && is_banner(lines)) return read_matrix_market(lines);
  if (named_mtx) throw std::runtime_error(lines.name() + " has no %%MatrixMarket banner");
  return read_edge_list(lines);
}

}  // namespace glinda::sparse

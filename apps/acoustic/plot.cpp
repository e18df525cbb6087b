#include "apps/acoustic/plot.hpp"

#include <iconv.h>
#include <plplot.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <new>

namespace glinda::acoustic {
namespace {

enum Colour { paper, ink, faint };

/// PLplot refuses a string that is not UTF-8, and takes '#' to start one of its own commands.
std::string literal(std::string text) {
  std::string valid(text.size(), '\0');
  char* in = text.data();
  char* out = valid.data();
  std::size_t in_left = text.size();
  std::size_t out_left = valid.size();
  iconv_t filter = iconv_open("UTF-8//IGNORE", "UTF-8");
  iconv(filter, &in, &in_left, &out, &out_left);
  iconv_close(filter);
  valid.resize(valid.size() - out_left);
  std::string escaped;
  for (const char character : valid) escaped.append(character == '#' ? 2 : 1, character);
  return escaped;
}

}  // namespace

Plot::Plot(int width, int height) {
  std::FILE* stream = open_memstream(&svg_, &svg_bytes_);
  if (stream == nullptr) throw std::bad_alloc();
  plsdev("svg");
  plsfile(stream);
  plspage(0, 0, width, height, 0, 0);
  plscol0(paper, 255, 255, 255);
  plscol0(ink, 30, 30, 30);
  plscol0(faint, 225, 225, 225);
  plinit();
  constexpr std::array<PLFLT, 3> levels{0, 0.5, 1};
  constexpr std::array<PLFLT, 3> red{0.13, 0.93, 0.75};
  constexpr std::array<PLFLT, 3> green{0.40, 0.65, 0.10};
  constexpr std::array<PLFLT, 3> blue{0.75, 0.15, 0.15};
  plscmap1l(1, levels.size(), levels.data(), red.data(), green.data(), blue.data(), nullptr);
  pladv(0);
  plschr(0, 0.55);
}

Plot::~Plot() {
  if (!finished_) plend();
  std::free(svg_);  // NOLINT(cppcoreguidelines-no-malloc): from open_memstream
}

// NOLINTBEGIN(readability-convert-member-functions-to-static): PLplot keeps this page's state
void Plot::panel(double bottom, double top, const std::string& title, const Axis& x, const Axis& y,
                 double right) {
  x_ = x;
  y_ = y;
  plvpor(0.09, right, bottom + 0.08, top - 0.06);
  plwind(x.low, std::max(x.high, x.low + 1e-6), y.low, std::max(y.high, y.low + 1e-6));
  plsyax(6, 0);
  plwidth(0.6);
  plcol0(faint);
  plbox(x.logarithmic ? "gl" : "g", 0, 0, y.logarithmic ? "gl" : "g", 0, 0);
  plcol0(ink);
  plbox(x.logarithmic ? "bcnstl" : "bcnst", 0, 0, y.logarithmic ? "bcnstlv" : "bcnstv", 0, 0);
  pllab(literal(x.title).c_str(), literal(y.title).c_str(), literal(title).c_str());
}

void Plot::line(std::span<const double> x, std::span<const double> y, double level) {
  plwidth(1);
  plcol1(std::clamp(level, 0.0, 1.0));
  plline(static_cast<PLINT>(x.size()), x.data(), y.data());
}

void Plot::label(double x, double y, const std::string& text, double level) {
  plcol1(std::clamp(level, 0.0, 1.0));
  plptex(x, y, 1, 0, 1, literal(text).c_str());
}

void Plot::mark(double x, double y, const std::string& text) const {
  plcol0(ink);
  plptex(x, y, 1, 0, 0.5, "+");
  plptex(x + 0.01 * (x_.high - x_.low), y + 0.03 * (y_.high - y_.low), 1, 0, 0, literal(text).c_str());
}

void Plot::dashed_line(std::span<const double> x, std::span<const double> y) {
  plcol0(ink);
  pllsty(2);
  plline(static_cast<PLINT>(x.size()), x.data(), y.data());
  pllsty(1);
}

void Plot::shade(std::span<const double> values, int columns, std::span<const double> edges) {
  const int rows = static_cast<int>(values.size()) / columns;
  PLfGrid2 grid{reinterpret_cast<PLFLT**>(const_cast<double*>(values.data())), columns, rows};
  plfshades(plf2ops_grid_col_major(), &grid, columns, rows, nullptr, x_.low, x_.high, y_.low, y_.high,
            edges.data(), static_cast<PLINT>(edges.size()), 0.5, 0, 0, plfill, 1, nullptr, nullptr);
}

void Plot::key(const std::string& title, std::span<const double> edges) {
  PLFLT left = 0;
  PLFLT right = 0;
  PLFLT bottom = 0;
  PLFLT top = 0;
  plgvpd(&left, &right, &bottom, &top);
  plvpor(right + 0.015, right + 0.035, bottom, top);
  x_ = {"", 0, 1};
  y_ = {"", edges.front(), edges.back()};
  plwind(x_.low, x_.high, y_.low, y_.high);
  shade(std::array{y_.low, y_.low, y_.high, y_.high}, 2, edges);
  plcol0(ink);
  plbox("bc", 0, 0, "bcmtv", 10, 0);
  plmtex("t", 1, 0.5, 0.5, literal(title).c_str());
}
// NOLINTEND(readability-convert-member-functions-to-static)

std::string Plot::finish() {
  plend();  // Closes the stream.
  finished_ = true;
  return {svg_, svg_bytes_};
}

}  // namespace glinda::acoustic

#pragma once

#include <span>
#include <string>

namespace glinda::acoustic {

/// One SVG page, drawn with PLplot. Only one may exist at a time.
class Plot {
 public:
  struct Axis {
    std::string title;
    double low = 0;
    double high = 1;
    /// `low`, `high` and all values are then base-10 logarithms.
    bool logarithmic = false;
  };

  Plot(int width, int height);
  Plot(const Plot&) = delete;
  Plot& operator=(const Plot&) = delete;
  ~Plot();

  /// Starts a panel between two fractions of the page's height, counted from the bottom.
  void panel(double bottom, double top, const std::string& title, const Axis& x, const Axis& y,
             double right = 0.97);

  /// A line in the colour of `level`, from 0 (blue) to 1 (red).
  void line(std::span<const double> x, std::span<const double> y, double level);

  /// Text that ends at a point, in the colour of `level`.
  void label(double x, double y, const std::string& text, double level);

  /// A cross in ink, with its name beside it.
  void mark(double x, double y, const std::string& text) const;
  void dashed_line(std::span<const double> x, std::span<const double> y);

  /// Fills the panel with bands between `edges`, from values on an even grid, row by row from the bottom, and
  /// puts their key at the right of the page. Nothing can be drawn on the panel after key().
  void shade(std::span<const double> values, int columns, std::span<const double> edges);
  void key(const std::string& title, std::span<const double> edges);

  std::string finish();

 private:
  Axis x_;
  Axis y_;
  char* svg_ = nullptr;
  std::size_t svg_bytes_ = 0;
  bool finished_ = false;
};

}  // namespace glinda::acoustic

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
  void panel(double bottom, double top, const std::string& title, const Axis& x, const Axis& y);

  /// A line in the colour of `level`, from 0 (blue) to 1 (red).
  void line(std::span<const double> x, std::span<const double> y, double level);

  std::string finish();

 private:
  char* svg_ = nullptr;
  std::size_t svg_bytes_ = 0;
  bool finished_ = false;
};

}  // namespace glinda::acoustic

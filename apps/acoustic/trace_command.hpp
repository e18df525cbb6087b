#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace glinda::acoustic {

struct TraceOptions {
  std::filesystem::path profile;
  std::vector<std::string> columns;
  double source_height_m = 600;
  std::string angles = "-30:30:601";
  std::optional<double> azimuth_deg;
  double max_range_m = 1e6;
  std::filesystem::path output;
  std::filesystem::path picture;
  bool baseline = false;
  bool compare = false;
};

/// Throws, naming the cause, before it has changed any file.
void trace(const TraceOptions& options);

}  // namespace glinda::acoustic

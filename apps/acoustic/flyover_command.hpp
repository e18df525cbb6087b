#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace glinda::acoustic {

struct FlyoverOptions {
  std::vector<std::filesystem::path> profiles;
  std::vector<std::string> columns;
  std::string profile_x;
  std::filesystem::path trajectory;
  std::filesystem::path spectrum;
  std::filesystem::path receivers;
  std::string grid;
  double receiver_height_m = 1.2;
  std::string ground = "grass";
  double humidity_pct = 70;
  double time_step_s = 0.5;
  int reflections = 6;
  int bearings = 72;
  std::filesystem::path output = "flyover";
  bool bands = false;
  bool eigenrays = false;
  bool no_absorption = false;
  bool no_pictures = false;
  bool baseline = false;
};

/// Throws, naming the cause, before it has changed any file.
void run_flyover(const FlyoverOptions& options);

}  // namespace glinda::acoustic

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <vector>

namespace glinda {
namespace {

namespace fs = std::filesystem;

struct Rule {
  /// Prefixes of the project's headers that the folder may include, and of any that it may not.
  std::vector<std::string> allowed;
  std::vector<std::string> forbidden;
};

const std::vector<std::string> outside_world{"<Kokkos",  "<cuda",       "<mpi",     "<chrono",
                                             "<fstream", "<filesystem", "<nlohmann"};
const std::vector<std::string> insides{"\"glinda/detail", "\"glinda/runtime"};

const std::map<std::string, Rule> rules{
    {"profiler", {{"profiler/"}, outside_world}},
    {"partitioner", {{"profiler/", "partitioner/"}, outside_world}},
    {"tuning-db", {{"profiler/", "partitioner/", "tuning-db/"}, {"<Kokkos", "<cuda"}}},
    {"glinda/runtime", {{"profiler/", "partitioner/", "tuning-db/", "glinda/"}, {"<Eigen", "<nlohmann"}}},
    // These are installed, and compiled by every user.
    {"glinda", {{"glinda/"}, {"\"glinda/runtime", "<Eigen", "<nlohmann"}}},
    {"kernels", {{"glinda/", "kernels/"}, insides}},
    // A record is made of the profiler's and the partitioner's types.
    {"apps", {{"glinda/", "kernels/", "apps/", "tuning-db/", "profiler/", "partitioner/"}, insides}},
};

TEST(Layout, IncludesPointOneWay) {
  int includes = 0;
  for (const auto& [folder, rule] : rules) {
    for (const auto& entry : fs::recursive_directory_iterator(fs::path(GLINDA_SOURCE_DIR) / folder)) {
      const bool is_installed =
          entry.path().extension() == ".hpp" &&
          entry.path().lexically_relative(GLINDA_SOURCE_DIR).string().find("/runtime/") == std::string::npos;
      if (folder == "glinda" && !is_installed) continue;
      std::ifstream file(entry.path());
      for (std::string line; entry.is_regular_file() && std::getline(file, line);) {
        if (!line.starts_with("#include ")) continue;
        ++includes;
        const std::string header = line.substr(9);
        const auto is_allowed = [&](const std::string& prefix) { return header.starts_with('"' + prefix); };
        const auto is_forbidden = [&](const std::string& prefix) { return header.starts_with(prefix); };
        EXPECT_TRUE((header.starts_with('<') || std::ranges::any_of(rule.allowed, is_allowed)) &&
                    std::ranges::none_of(rule.forbidden, is_forbidden))
            << entry.path() << " includes " << header;
      }
    }
  }
  EXPECT_GT(includes, 100);
}

}  // namespace
}  // namespace glinda

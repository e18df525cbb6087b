#include "glinda/settings.hpp"

#include <charconv>
#include <cstdlib>

#include "glinda/error.hpp"

namespace glinda {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): Glinda never sets one
  return value == nullptr ? "" : value;
}

std::string default_database() {
  // The XDG specification says to ignore a relative path.
  if (const std::string cache = variable("XDG_CACHE_HOME"); cache.starts_with('/')) return cache + "/glinda";
  const std::string home = variable("HOME");
  return home.empty() ? "" : home + "/.cache/glinda";
}

Tuning parse_tuning(const std::string& text) {
  if (text.empty() || text == "adapt") return Tuning::adapt;
  if (text == "search") return Tuning::search;
  if (text == "frozen") return Tuning::frozen;
  if (text == "off") return Tuning::off;
  throw Error("GLINDA_MODE is '" + text + "'; valid values are search, adapt, frozen and off");
}

std::optional<double> parse_split(const std::string& text) {
  if (text.empty()) return std::nullopt;
  double share = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), share);
  if (error != std::errc{} || end != text.data() + text.size() || !(share >= 0 && share <= 1)) {
    throw Error("GLINDA_SPLIT is '" + text + "'; valid values are numbers from 0 to 1");
  }
  return share;
}

}  // namespace

Settings Settings::from_environment() {
  const std::string database = variable("GLINDA_DB");
  return {
      .database = database.empty() ? default_database() : database,
      .site_database = variable("GLINDA_SITE_DB"),
      .tuning = parse_tuning(variable("GLINDA_MODE")),
      .devices = variable("GLINDA_DEVICES"),
      .split = parse_split(variable("GLINDA_SPLIT")),
      .variant = variable("GLINDA_VARIANT"),
      .journal = variable("GLINDA_JOURNAL"),
  };
}

}  // namespace glinda

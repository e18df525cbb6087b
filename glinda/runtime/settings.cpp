#include "glinda/settings.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>

#include "glinda/error.hpp"
#include "glinda/runtime/text.hpp"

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
  const std::optional<double> share = detail::number_in<double>(text);
  if (!(share >= 0.0 && share <= 1.0)) {
    throw Error("GLINDA_SPLIT is '" + text + "'; valid values are numbers from 0 to 1");
  }
  return share;
}

/// No error, because a site may well keep variables of its own under the prefix.
void warn_of_misspelt_names() {
  static constexpr std::array<std::string_view, 7> settings{
      "GLINDA_DB",    "GLINDA_SITE_DB", "GLINDA_MODE",   "GLINDA_DEVICES",
      "GLINDA_SPLIT", "GLINDA_VARIANT", "GLINDA_JOURNAL"};
  // What package managers and module systems set.
  static constexpr std::array<std::string_view, 5> foreign{"_ROOT", "_DIR", "_HOME", "_PATH", "_VERSION"};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string_view name = text.substr(0, text.find('='));
    if (!name.starts_with("GLINDA_") || std::ranges::count(settings, name) > 0 ||
        std::ranges::any_of(foreign, [&](std::string_view ending) { return name.ends_with(ending); }))
      continue;
    std::string message = "glinda: ignoring " + std::string(name) + "; the settings are";
    for (const std::string_view setting : settings) message.append(" ").append(setting);
    std::cerr << message + "\n";
  }
}

}  // namespace

Settings Settings::from_environment() {
  [[maybe_unused]] static const bool warned = (warn_of_misspelt_names(), true);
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

#pragma once

#include <optional>
#include <string>

namespace glinda {

enum class Tuning {
  /// Learn from every call, and store what was learnt.
  adapt,
  /// As adapt, but spend most calls on trying variants. glinda-tune run sets this.
  search,
  /// Use stored plans; learn and write nothing.
  frozen,
  /// Plain Kokkos.
  off,
};

/// Each member has an environment variable, described in docs/api.md.
struct Settings {
  /// GLINDA_DB: the tuning database's folder. If this member is empty, nothing is stored.
  std::string database;
  /// GLINDA_SITE_DB: a folder that is read when `database` has no record, and never written.
  std::string site_database;
  /// GLINDA_MODE.
  Tuning tuning = Tuning::adapt;
  /// GLINDA_DEVICES, such as "host,cuda:0". If empty: the host, and Kokkos's GPU if it has one.
  std::string devices;
  /// GLINDA_SPLIT: the accelerators' share of an anywhere() loop's work.
  std::optional<double> split;
  /// GLINDA_VARIANT: modes and forms to use in place of tuning, such as "one-thread,scalar".
  std::string variant;

  /// GLINDA_JOURNAL: a file to which the name of each record is added once it is stored.
  std::string journal;

  /// Throws Error, listing the valid values, if a variable has another.
  static Settings from_environment();
};

/// Replaces the environment's settings. What was learnt so far is stored and then forgotten, as if a new
/// process had started. No loop may be running, and every Pool must have been waited for.
void configure(const Settings& settings);

}  // namespace glinda

#pragma once

#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "glinda/runtime/serial_queue.hpp"
#include "glinda/runtime/tuner.hpp"
#include "glinda/settings.hpp"
#include "tuning-db/database.hpp"

namespace glinda::detail {

std::string cpu_model();

/// This process's dealings with the tuning database. Records are written by a thread of its own, so that no
/// call waits for a disk.
class Archive {
 public:
  explicit Archive(const Settings& settings);

  /// `accelerator` names the models that the tuner may use, or empty.
  std::optional<db::Record> find(const Tuner& tuner, const std::string& accelerator, std::int64_t size) const;
  void store(const Tuner& tuner, const std::string& accelerator);

 private:
  db::Key key_of(const Tuner& tuner, const std::string& accelerator) const;
  void report(const std::string& problem);

  /// The parts of a key that all loops share.
  db::Key process_;
  std::optional<db::Database> own_;
  std::optional<db::Database> site_;
  std::string journal_;
  std::mutex report_mutex_;
  std::set<std::string> reported_;
  SerialQueue writer_;
};

}  // namespace glinda::detail

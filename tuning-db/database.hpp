#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tuning-db/record.hpp"

namespace glinda::db {

/// A folder of records, one file each: FOLDER/<digest of the key>/<size class>.json.
/// No fault of a file or the disk escapes from it. Each is passed to `report`, and counts as a miss.
class Database {
 public:
  using Report = std::function<void(const std::string& problem)>;

  /// Larger files are refused unread. A record for 1,024 threads takes about 4 MB.
  static constexpr std::uintmax_t max_record_bytes = 32U << 20U;

  Database(std::filesystem::path folder, Report report);

  /// The key's record of the nearest size, within a factor of 16.
  std::optional<Record> find(const Key& key, std::int64_t elements) const;

  /// True once the record is on disk. A file of a newer format is left as it is.
  bool store(const Record& record) const;

  /// Every file that has a record's place and name, or is an unfinished draft of one, in order.
  std::vector<std::filesystem::path> files() const;

  std::filesystem::path file_of(const Key& key, int size_class) const;

 private:
  std::filesystem::path folder_;
  Report report_;
};

/// Throws BadRecord, naming the cause.
Record read_record(const std::filesystem::path& file);

}  // namespace glinda::db

#include "tuning-db/database.hpp"

#include <fstream>
#include <sstream>
#include <utility>

#include "tuning-db/format.hpp"
#include "tuning-db/publish.hpp"

namespace glinda::db {
namespace {

namespace fs = std::filesystem;

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

bool is_newer_format(const fs::path& file) {
  try {
    read_record(file);
  } catch (const NewerFormat&) {
    return true;
  } catch (const BadRecord&) {
    return false;
  }
  return false;
}

}  // namespace

Record read_record(const fs::path& file) {
  std::error_code error;
  const std::uintmax_t bytes = fs::file_size(file, error);
  if (error) throw BadRecord(error.message());
  if (bytes > Database::max_record_bytes) throw BadRecord("it is larger than any record");
  const std::ifstream stream(file, std::ios::binary);
  if (!stream) throw BadRecord("it cannot be read");
  std::ostringstream text;
  text << stream.rdbuf();
  return decode(text.str());
}

Database::Database(fs::path folder, Report report) : folder_(std::move(folder)), report_(std::move(report)) {}

fs::path Database::file_of(const Key& key, int size_class) const {
  return folder_ / digest(key) / (std::to_string(size_class) + ".json");
}

std::optional<Record> Database::find(const Key& key, std::int64_t elements) const {
  if (!is_present(file_of(key, 0).parent_path())) return std::nullopt;
  for (const int distance : {0, 1, -1, 2, -2, 3, -3, 4, -4}) {
    const fs::path file = file_of(key, size_class(elements) + distance);
    if (!is_present(file)) continue;
    try {
      Record record = read_record(file);
      if (file_of(record.key, size_class(record.elements)) != file)
        throw BadRecord("it belongs to another loop");
      return record;
    } catch (const BadRecord& error) {
      report_("ignoring " + file.string() + ": " + error.what());
    }
  }
  return std::nullopt;
}

bool Database::store(const Record& record) const {
  const fs::path file = file_of(record.key, size_class(record.elements));
  try {
    if (is_newer_format(file)) return false;
    fs::create_directories(file.parent_path());
    publish(file, encode(record));
    return true;
  } catch (const std::system_error& error) {
    report_("cannot store plans in " + folder_.string() + ": " + error.code().message());
    return false;
  }
}

}  // namespace glinda::db

#include "tuning-db/database.hpp"

#include <algorithm>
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
  if (error) throw Unreadable(error.message());
  if (bytes > Database::max_record_bytes) throw BadRecord("it is larger than any record");
  const std::ifstream stream(file, std::ios::binary);
  if (!stream) throw Unreadable("it cannot be read");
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

std::vector<fs::path> Database::files() const {
  const auto consists_of = [](const std::string& text, const char* characters) {
    return !text.empty() && text.find_first_not_of(characters) == std::string::npos;
  };
  std::vector<fs::path> found;
  std::error_code error;
  for (const fs::path& loop : fs::directory_iterator(folder_, error)) {
    if (loop.filename().string().size() != digest({}).size() ||
        !consists_of(loop.filename(), "0123456789abcdef"))
      continue;
    std::error_code ignored;
    for (const fs::path& file : fs::directory_iterator(loop, ignored)) {
      if (is_draft(file) || (file.extension() == ".json" && consists_of(file.stem(), "0123456789")))
        found.push_back(file);
    }
  }
  if (error && error != std::errc::no_such_file_or_directory)
    report_("cannot read " + folder_.string() + ": " + error.message());
  std::ranges::sort(found);
  return found;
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

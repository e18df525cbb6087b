#include "apps/tune/catalog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "apps/tune/text.hpp"
#include "glinda/settings.hpp"
#include "tuning-db/format.hpp"
#include "tuning-db/publish.hpp"

namespace glinda::tune {
namespace {

void warn(const std::string& problem) { fmt::print(stderr, "glinda-tune: {}\n", printable(problem)); }

void add_records(const std::filesystem::path& folder, bool from_site, std::vector<Entry>& entries) {
  for (const std::filesystem::path& file : open_database(folder).files()) {
    try {
      if (!db::is_draft(file)) entries.push_back({file, db::read_record(file), from_site});
    } catch (const db::BadRecord& error) {
      warn("ignoring " + file.string() + ": " + error.what());
    }
  }
}

}  // namespace

std::filesystem::path database_folder(const Common& common) {
  const std::filesystem::path folder =
      common.database.empty() ? Settings::from_environment().database : common.database.string();
  if (folder.empty()) throw std::runtime_error("there is no tuning database; set GLINDA_DB, or give --db");
  return std::filesystem::absolute(folder);
}

db::Database open_database(const std::filesystem::path& folder) { return {folder, warn}; }

std::vector<Entry> read_catalog(const Common& common, const std::optional<std::string>& label) {
  std::vector<Entry> entries;
  add_records(database_folder(common), false, entries);
  if (const std::string site = Settings::from_environment().site_database; !site.empty())
    add_records(site, true, entries);
  if (label) {
    std::erase_if(entries, [&](const Entry& entry) { return loop_name(entry.record) != *label; });
    if (entries.empty())
      throw std::runtime_error("no loop is labelled '" + printable(*label) + "'; see glinda-tune list");
  }
  std::ranges::stable_sort(entries, {}, [](const Entry& entry) {
    return std::tie(entry.record.key.label, entry.record.key.program, entry.record.elements);
  });
  return entries;
}

std::string loop_name(const db::Record& record) {
  return record.key.label.empty() ? "unlabelled-" + db::digest(record.key).substr(0, 6) : record.key.label;
}

}  // namespace glinda::tune

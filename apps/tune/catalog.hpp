#pragma once

#include <optional>
#include <string>
#include <vector>

#include "apps/tune/commands.hpp"
#include "tuning-db/database.hpp"

namespace glinda::tune {

struct Entry {
  std::filesystem::path file;
  db::Record record;
  bool from_site = false;
};

/// The user's own database. Throws if there is no folder for one.
std::filesystem::path database_folder(const Common& common);
/// Its problems go to standard error.
db::Database open_database(const std::filesystem::path& folder);

/// The records of the user's database and the site's, by label and size. Damaged files are reported and
/// skipped. With a label, only that loop's, and throws if there is none.
std::vector<Entry> read_catalog(const Common& common, const std::optional<std::string>& label);

/// The label, or a stand-in for an unlabelled loop that `show` also accepts.
std::string loop_name(const db::Record& record);

}  // namespace glinda::tune

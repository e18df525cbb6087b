// export, import and prune.

#include <fmt/format.h>

#include <chrono>
#include <nlohmann/json.hpp>

#include "apps/common/output.hpp"
#include "apps/tune/catalog.hpp"
#include "apps/tune/text.hpp"
#include "tuning-db/format.hpp"
#include "tuning-db/publish.hpp"

namespace glinda::tune {
namespace {

namespace fs = std::filesystem;

/// Why the file should go, or nothing if it should stay.
std::optional<std::string> reason_to_prune(const fs::path& file, const Pruning& pruning) {
  std::error_code gone;
  const std::chrono::duration<double> age =
      fs::file_time_type::clock::now() - fs::last_write_time(file, gone);
  if (gone) return std::nullopt;
  // A young draft may belong to a running job.
  if (db::is_draft(file))
    return age > std::chrono::hours(1) ? std::optional("an abandoned draft") : std::nullopt;
  try {
    const std::string name = loop_name(db::read_record(file));
    const bool chosen = (pruning.all || pruning.label || pruning.older_than_seconds) &&
                        name == pruning.label.value_or(name) &&
                        (!pruning.older_than_seconds || age.count() > *pruning.older_than_seconds);
    return chosen ? std::optional("the record of " + name) : std::nullopt;
  } catch (const db::NewerFormat&) {
    return std::nullopt;
  } catch (const db::Unreadable&) {
    return std::nullopt;
  } catch (const db::BadRecord&) {
    return "damaged";
  }
}

std::vector<db::Record> read_export(const fs::path& file) {
  nlohmann::json json = read_json(file);
  if (!json.is_array()) json = nlohmann::json::array({json});
  std::vector<db::Record> records;
  for (const nlohmann::json& element : json) {
    try {
      records.push_back(db::decode(dump(element)));
    } catch (const db::BadRecord& error) {
      throw std::runtime_error(fmt::format("{}: nothing was imported, because of record {}: {}",
                                           file.string(), records.size() + 1, printable(error.what())));
    }
  }
  return records;
}

}  // namespace

void export_records(const Common& common, const fs::path& file, const std::optional<std::string>& label) {
  std::string text = "[";
  for (const Entry& entry : read_catalog(common, label))
    text += (text.size() > 1 ? "," : "\n") + db::encode(entry.record);
  apps::write_output(file, text + "]\n");
}

void import_records(const Common& common, const fs::path& file, bool replace) {
  const std::vector<db::Record> records = read_export(file);
  const db::Database database = open_database(database_folder(common));
  int imported = 0;
  for (const db::Record& record : records) {
    const std::optional<db::Record> own = database.find(record.key, record.elements);
    if (!replace && own && db::size_class(own->elements) == db::size_class(record.elements) &&
        own->calls > record.calls)
      continue;
    if (!database.store(record))
      throw std::runtime_error("could not store the record of '" + printable(loop_name(record)) + "'");
    ++imported;
  }
  const auto kept = std::ssize(records) - imported;
  if (common.json) return print_json({{"imported", imported}, {"kept", kept}});
  fmt::print("Imported {} of {} records.{}\n", imported, records.size(),
             kept > 0 ? " The database's own others have seen more calls; --replace overrides that." : "");
}

void prune(const Common& common, const Pruning& pruning) {
  nlohmann::json removed = nlohmann::json::array();
  for (const fs::path& file : open_database(database_folder(common)).files()) {
    const std::optional<std::string> reason = reason_to_prune(file, pruning);
    if (!reason) continue;
    if (!pruning.dry_run) {
      fs::remove(file);
      std::error_code not_empty;
      if (!fs::is_symlink(file.parent_path())) fs::remove(file.parent_path(), not_empty);
    }
    removed.push_back({{"file", file.string()}, {"reason", *reason}});
    if (!common.json) fmt::print("{}: {}\n", file.string(), printable(*reason));
  }
  if (common.json) return print_json(removed);
  fmt::print("{} {} files.\n", pruning.dry_run ? "Would remove" : "Removed", removed.size());
}

}  // namespace glinda::tune

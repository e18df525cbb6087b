#include "glinda/runtime/archive.hpp"

#include <sys/utsname.h>

#include <filesystem>
#include <fstream>
#include <iostream>

#include "glinda/runtime/kokkos_glue.hpp"

namespace glinda::detail {
namespace {

/// Without its folder, so that a program keeps its plans when it is installed or moved.
std::string program_name() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).filename();
}

}  // namespace

std::string cpu_model() {
  utsname system{};
  uname(&system);
  std::string model = system.machine;
  std::ifstream info("/proc/cpuinfo");
  // The first processor's entry ends at a blank line. x86 has the first three fields, Arm and POWER one each.
  for (std::string line; std::getline(info, line) && !line.empty();) {
    for (const char* field : {"model name", "cpu family", "model\t", "CPU part", "cpu\t"}) {
      if (line.starts_with(field)) model += line.substr(line.find(':') + 1);
    }
  }
  return model;
}

Archive::Archive(const Settings& settings) : journal_(settings.journal) {
  process_.program = program_name();
  process_.kokkos = kokkos_build();
  process_.cpu = cpu_model();
  const auto open = [this](std::optional<db::Database>& database, const std::string& folder) {
    // Absolute, because the program may change its working directory before it ends.
    std::error_code ignored;
    if (folder.empty()) return;
    database.emplace(std::filesystem::absolute(folder, ignored),
                     [this](const std::string& problem) { report(problem); });
  };
  open(own_, settings.database);
  open(site_, settings.site_database);
  if (std::error_code ignored; site_ && !std::filesystem::is_directory(settings.site_database, ignored))
    report("GLINDA_SITE_DB is '" + settings.site_database + "', which is no folder");
}

void Archive::report(const std::string& problem) {
  const std::lock_guard lock(report_mutex_);
  if (reported_.insert(problem).second) std::cerr << "glinda: " + problem + "\n";
}

db::Key Archive::key_of(const Tuner& tuner, const std::string& accelerator) const {
  db::Key key = process_;
  key.label = tuner.key().label;
  key.functor = tuner.key().identity->name();
  if (tuner.key().role.kind != Role::call) key.functor += " task " + std::to_string(tuner.key().role.kind);
  key.compiler = tuner.site().compiler;
  key.accelerator = accelerator;
  key.threads = tuner.key().threads;
  return key;
}

std::optional<db::Record> Archive::find(const Tuner& tuner, const std::string& accelerator,
                                        std::int64_t size) const {
  if (!own_ && !site_) return std::nullopt;
  const db::Key key = key_of(tuner, accelerator);
  const auto distance = [size](const std::optional<db::Record>& record) {
    return record ? std::abs(db::size_class(record->elements) - db::size_class(size)) : 64;
  };
  const auto own = own_ ? own_->find(key, size) : std::nullopt;
  const auto site = site_ && distance(own) > 0 ? site_->find(key, size) : std::nullopt;
  return distance(site) < distance(own) ? site : own;
}

void Archive::store(const Tuner& tuner, const std::string& accelerator) {
  if (!own_) return;
  db::Record record = tuner.record();
  record.key = key_of(tuner, accelerator);
  writer_.post([this, record = std::move(record)] {
    if (!own_->store(record) || journal_.empty()) return;
    std::ofstream journal(journal_, std::ios::app);
    journal << own_->file_of(record.key, db::size_class(record.elements)).string() + '\n' << std::flush;
    if (!journal) report("cannot write to GLINDA_JOURNAL, which is '" + journal_ + "'");
  });
}

}  // namespace glinda::detail

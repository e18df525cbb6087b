#include "apps/tune/describe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>

#include "apps/tune/text.hpp"
#include "glinda/explain.hpp"
#include "tuning-db/format.hpp"

namespace glinda::tune {

namespace {

/// 0 unless it was measured: a prediction beside the plan's measured time would make a false speed-up.
double kokkos_seconds(const db::Record& record) {
  const auto rating = std::ranges::find(record.ratings, record.baseline, &db::Rating::variant);
  return rating == record.ratings.end() ? 0 : rating->measured_seconds;
}

}  // namespace

nlohmann::json summary_of(const Entry& entry) {
  const db::Record& record = entry.record;
  return {{"label", loop_name(record)},
          {"program", record.key.program},
          {"elements", record.elements},
          {"threads", record.key.threads},
          {"accelerator", record.key.accelerator},
          {"calls", record.calls},
          {"shape", explain_record(record).shape},
          {"plan", to_string(record.plan)},
          {"seconds", record.seconds_of(record.plan)},
          {"kokkos_seconds", kokkos_seconds(record)},
          {"site", entry.from_site},
          {"file", entry.file.string()}};
}

nlohmann::json details_of(const Entry& entry) {
  nlohmann::json details = summary_of(entry);
  const nlohmann::json stored = nlohmann::json::parse(db::encode(entry.record));
  for (const char* field : {"key", "profile", "device", "timeline"}) details[field] = stored[field];
  details["variants"] = nlohmann::json::array();
  const Explanation explanation = explain_record(entry.record);
  for (const Explanation::Alternative& alternative : explanation.alternatives) {
    details["variants"].push_back({{"variant", alternative.variant},
                                   {"predicted_seconds", alternative.predicted_seconds},
                                   {"measured_seconds", alternative.measured_seconds},
                                   {"verdict", explanation.verdict(alternative)}});
  }
  return details;
}

void print_summaries(const std::vector<Entry>& entries, bool json) {
  if (json) {
    nlohmann::json summaries = nlohmann::json::array();
    for (const Entry& entry : entries) summaries.push_back(summary_of(entry));
    return print_json(summaries);
  }
  std::vector<std::vector<std::string>> rows{
      {"label", "program", "elements", "threads", "plan", "before", "after", "speed-up"}};
  for (const Entry& entry : entries) {
    const db::Record& record = entry.record;
    const double before = kokkos_seconds(record);
    const double after = record.seconds_of(record.plan);
    rows.push_back({loop_name(record), record.key.program + (entry.from_site ? " (site)" : ""),
                    std::to_string(record.elements), std::to_string(record.key.threads),
                    to_string(record.plan), format_seconds(before), format_seconds(after),
                    format_ratio(before, after)});
  }
  print_table(rows);
}

void list(const Common& common) {
  const std::vector<Entry> entries = read_catalog(common, {});
  if (entries.empty() && !common.json) {
    fmt::print("There are no records in {}\n", database_folder(common).string());
  } else {
    print_summaries(entries, common.json);
  }
}

void show(const Common& common, const std::string& label) {
  const std::vector<Entry> entries = read_catalog(common, label);
  if (common.json) {
    nlohmann::json all = nlohmann::json::array();
    for (const Entry& entry : entries) all.push_back(details_of(entry));
    return print_json(all);
  }
  for (const Entry& entry : entries) {
    const db::Key& key = entry.record.key;
    Explanation explanation = explain_record(entry.record);
    explanation.label = printable(label);
    explanation.plan = printable(explanation.plan);
    for (auto& alternative : explanation.alternatives) alternative.variant = printable(alternative.variant);
    std::cout << (&entry == entries.data() ? "" : "\n")
              << printable(fmt::format("program:  {}, on {} threads of {}{}", key.program, key.threads,
                                       key.cpu, key.accelerator.empty() ? "" : " and " + key.accelerator))
              << '\n'
              << explanation;
  }
}

}  // namespace glinda::tune

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "apps/common/output.hpp"
#include "apps/tune/describe.hpp"
#include "apps/tune/text.hpp"

namespace glinda::tune {

/// report.html with the plotting library in it, from the build. It holds "/*LOOPS*/" once.
extern const std::string_view report_template;

namespace {

/// A browser copes with about this many charts.
constexpr std::size_t max_loops_in_page = 200;

std::string make_page(std::vector<Entry> entries) {
  std::ranges::stable_sort(entries, std::greater{}, [](const Entry& entry) {
    return entry.record.seconds_of(entry.record.plan) * static_cast<double>(entry.record.calls);
  });
  nlohmann::json loops = nlohmann::json::array();
  for (std::size_t i = 0; i < std::min(entries.size(), max_loops_in_page); ++i)
    loops.push_back(details_of(entries[i]));
  // '<' can stand only inside strings, where its escape keeps a label from ending the script.
  std::string data;
  for (const char character : dump({{"loops", loops}, {"total", entries.size()}})) {
    data += character == '<' ? std::string_view("\\u003c") : std::string_view(&character, 1);
  }
  constexpr std::string_view marker = "/*LOOPS*/";
  return std::string(report_template).replace(report_template.find(marker), marker.size(), data);
}

/// Chrome's trace event format, in which each loop is a process and each worker a thread.
std::string make_trace(const std::vector<Entry>& entries) {
  nlohmann::json events = nlohmann::json::array();
  int process = 0;
  for (const Entry& entry : entries) {
    const db::Record& record = entry.record;
    const auto add_name = [&](const char* kind, int thread, const std::string& name) {
      events.push_back(
          {{"ph", "M"}, {"name", kind}, {"pid", process}, {"tid", thread}, {"args", {{"name", name}}}});
    };
    ++process;
    add_name("process_name", 0, fmt::format("{} ({} elements)", loop_name(record), record.elements));
    for (const Activity& activity : record.timeline.activities) {
      const bool on_host = activity.worker > Activity::accelerator;
      const int thread = on_host ? activity.worker : record.key.threads;
      add_name("thread_name", thread,
               on_host ? fmt::format("host {}", activity.worker) : record.key.accelerator);
      events.push_back({{"ph", "X"},
                        {"name", activity.copying ? "copy" : "run"},
                        {"pid", process},
                        {"tid", thread},
                        {"ts", 1e6 * activity.start_seconds},
                        {"dur", 1e6 * activity.seconds}});
    }
  }
  return dump({{"traceEvents", events}}) + "\n";
}

}  // namespace

void report(const Common& common, const std::filesystem::path& page, const std::filesystem::path& trace,
            const std::optional<std::string>& label) {
  apps::check_output(page, trace);
  apps::check_output(trace, {});
  const std::vector<Entry> entries = read_catalog(common, label);
  if (!page.empty()) apps::write_output(page, make_page(entries));
  if (!trace.empty()) apps::write_output(trace, make_trace(entries));
  if (common.json)
    print_json({{"loops", entries.size()}, {"page", page.string()}, {"trace", trace.string()}});
}

}  // namespace glinda::tune

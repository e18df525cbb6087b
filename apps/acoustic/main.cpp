#include <CLI/CLI.hpp>

#include "apps/acoustic/trace_command.hpp"
#include "apps/common/command_line.hpp"

namespace {

void add_trace(CLI::App& app, glinda::acoustic::TraceOptions& options) {
  CLI::App& trace = *app.add_subcommand("trace", "Trace a fan of rays to their first ground hits");
  trace
      .add_option("--profile", options.profile,
                  "A height_m,sound_speed_m_s,wind_m_s table or a Wyoming CSV sounding (default: built in)")
      ->type_name("FILE");
  trace.add_option("--source-height", options.source_height_m, "Above the ground")
      ->type_name("M")
      ->capture_default_str();
  trace.add_option("--angles", options.angles, "Degrees above the horizontal")
      ->type_name("LIST|FROM:TO:COUNT")
      ->capture_default_str();
  trace
      .add_option("--azimuth", options.azimuth_deg,
                  "Direction of the rays, clockwise from north (default: 90)")
      ->type_name("DEG");
  trace.add_option("--max-range", options.max_range_m, "Where to give up on a ray")
      ->type_name("M")
      ->default_str("1000000");
  trace.add_option("--output", options.output, "One CSV row a ray (default: standard output)")
      ->type_name("FILE.csv");
  trace.add_option("--picture", options.picture, "Draw the rays and their costs")->type_name("FILE.svg");
  CLI::Option* baseline =
      trace.add_flag("--baseline", options.baseline, "Use a plain Kokkos::parallel_for in place of Glinda");
  trace.add_flag("--compare", options.compare, "Run the baseline too, and print the speed-up")
      ->excludes(baseline);
  trace.footer(
      "Example: glinda-acoustic trace --profile sounding.csv --source-height 500 --angles=-30:30:601");
  trace.callback([&options] { glinda::acoustic::trace(options); });
}

}  // namespace

int main(int argc, char** argv) {
  glinda::acoustic::TraceOptions trace;
  return glinda::apps::run_command_line(argc, argv, "glinda-acoustic",
                                        "Sound propagation through a moving atmosphere",
                                        [&](CLI::App& app) { add_trace(app, trace); });
}

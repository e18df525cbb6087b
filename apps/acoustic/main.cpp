#include <CLI/CLI.hpp>

#include "apps/acoustic/flyover_command.hpp"
#include "apps/acoustic/trace_command.hpp"
#include "apps/common/command_line.hpp"

namespace {

constexpr const char* profile_help =
    "A Wyoming sounding, a G2S or NCPA profile, or a CSV table (default: built in)";

void add_columns(CLI::App& command, std::vector<std::string>& columns) {
  command
      .add_option("--columns", columns,
                  "The profile's columns in order, such as height_m,temperature_c,skip,u_kt,v_kt")
      ->type_name("NAMES")
      ->delimiter(',')
      ->needs("--profile");
}

void add_flyover(CLI::App& app, glinda::acoustic::FlyoverOptions& options) {
  CLI::App& flyover =
      *app.add_subcommand("flyover", "The noise of an aircraft at receivers and on a ground grid");
  const auto add = [&flyover](const char* name, auto& value, const char* type, const char* help) {
    return flyover.add_option(name, value, help)->type_name(type);
  };
  add("--profile", options.profiles, "FILE", profile_help);
  add_columns(flyover, options.columns);
  add("--profile-x", options.profile_x, "M,M", "With several profiles: how far east each was measured");
  add("--trajectory", options.trajectory, "FILE",
      "Columns time_s, x_m (east), y_m (north), z_m (default: a departure)");
  add("--spectrum", options.spectrum, "FILE",
      "Columns frequency_hz, and level_db at 1 m or power_db (default: a jet)");
  add("--receivers", options.receivers, "FILE", "Columns name, x_m, y_m, z_m");
  add("--grid", options.grid, "X0:X1:NX,Y0:Y1:NY",
      "A ground grid, in metres (default without receivers: around the track)");
  add("--receiver-height", options.receiver_height_m, "M", "Of the grid, and of receivers without z_m")
      ->capture_default_str();
  add("--ground", options.ground, "NAME|NUMBER",
      "snow, forest, grass, soil, asphalt, rigid, or a flow resistivity in kPa s/m2")
      ->capture_default_str();
  add("--humidity", options.humidity_pct, "PERCENT", "For a profile that has none")->capture_default_str();
  add("--time-step", options.time_step_s, "S", "The longest time between source positions")
      ->capture_default_str();
  add("--reflections", options.reflections, "N", "The most ground reflections of a ray")
      ->capture_default_str();
  add("--bearings", options.bearings, "N", "Fans around each source position, for the grid")
      ->capture_default_str();
  add("--output", options.output, "FOLDER", "Where the tables and pictures go")->capture_default_str();
  flyover.add_flag("--bands", options.bands, "Add the third-octave levels to history.csv");
  flyover.add_flag("--eigenrays", options.eigenrays,
                   "Also write eigenrays.csv: every ray that reaches a receiver");
  flyover.add_flag("--no-absorption", options.no_absorption, "Leave out the absorption by the air");
  flyover.add_flag("--no-pictures", options.no_pictures, "Write only the tables");
  flyover.add_flag("--baseline", options.baseline, "Use plain Kokkos::parallel_for loops in place of Glinda");
  flyover.footer(
      "Example: glinda-acoustic flyover --profile sounding.txt --trajectory track.csv --receivers mics.csv");
  flyover.callback([&options] { glinda::acoustic::run_flyover(options); });
}

void add_trace(CLI::App& app, glinda::acoustic::TraceOptions& options) {
  CLI::App& trace = *app.add_subcommand("trace", "Trace a fan of rays to their first ground hits");
  trace.add_option("--profile", options.profile, profile_help)->type_name("FILE");
  add_columns(trace, options.columns);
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
  glinda::acoustic::FlyoverOptions flyover;
  return glinda::apps::run_command_line(argc, argv, "glinda-acoustic",
                                        "Sound propagation through a moving atmosphere", [&](CLI::App& app) {
                                          add_trace(app, trace);
                                          add_flyover(app, flyover);
                                        });
}

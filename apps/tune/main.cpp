#include <CLI/CLI.hpp>

#include "apps/common/command_line.hpp"
#include "apps/tune/commands.hpp"

namespace {

namespace tune = glinda::tune;

struct Arguments {
  tune::Common common;
  std::vector<std::string> command;
  std::optional<std::string> label;
  std::filesystem::path file;
  std::filesystem::path trace;
  double budget_seconds = 60;
  bool replace = false;
  tune::Pruning pruning;
  tune::Workload workload;
};

void exit_with(int status) {
  if (status != 0) throw CLI::RuntimeError(status);
}

CLI::App& add_command(CLI::App& app, Arguments& arguments, const std::string& name,
                      const std::string& description, const std::string& example) {
  CLI::App& command = *app.add_subcommand(name, description);
  command.footer("Example: glinda-tune " + name + " " + example);
  command.add_flag("--json", arguments.common.json, "Print the result as JSON");
  if (name != "devices" && name != "discover") {
    command
        .add_option("--db", arguments.common.database,
                    "The tuning database (default: GLINDA_DB, or ~/.cache/glinda)")
        ->type_name("FOLDER");
  }
  return command;
}

void accept_durations(CLI::Option* option) {
  const std::map<std::string, double> units{{"ms", 1e-3}, {"s", 1},    {"m", 60},
                                            {"min", 60},  {"h", 3600}, {"d", 86'400}};
  const auto is_duration = [](const std::string& text) {
    double seconds = 0;
    return CLI::detail::lexical_cast(text, seconds) && seconds >= 0 && seconds < 1e12
               ? ""
               : "it must be like 90s, 5m, 2h or 30d";
  };
  option->type_name("TIME")->transform(CLI::AsNumberWithUnit(units).description(""))->check(is_duration);
}

void add_running_commands(CLI::App& app, Arguments& a) {
  CLI::App& run = add_command(app, a, "run", "Tune a program offline, by running all of it again and again",
                              "--budget 2m -- ./app input.dat");
  accept_durations(run.add_option("--budget", a.budget_seconds, "How long to go on (default: 60s)"));
  run.add_option("command", a.command, "The program and its arguments, after --")->required();
  run.callback([&a] { exit_with(tune::run(a.common, a.budget_seconds, a.command)); });

  CLI::App& discover =
      add_command(app, a, "discover", "Find the kernels worth wrapping in an unmodified Kokkos program",
                  "-- ./app input.dat");
  discover.add_option("command", a.command, "The program and its arguments, after --")->required();
  discover.callback([&a] { exit_with(tune::discover(a.common, a.command)); });

  add_command(app, a, "devices", "Measure this machine", "--json > machine.json").callback([&a] {
    exit_with(tune::devices(a.common));
  });
}

void add_simulate(CLI::App& app, Arguments& a) {
  CLI::App& simulate = add_command(
      app, a, "simulate", "Predict each loop's time on another machine, or its time and cost on a cluster",
      "--cluster cloud.json --calls 1000 --deadline 10m");
  CLI::Option* machine =
      simulate.add_option("--machine", a.file, "A description such as 'devices --json' prints")
          ->type_name("FILE");
  CLI::Option* cluster =
      simulate.add_option("--cluster", a.file, "Kinds of node, with their counts and prices")
          ->type_name("FILE")
          ->excludes(machine);
  simulate.add_option("--calls", a.workload.calls, "How often the loop is called (default: 1)")
      ->type_name("N")
      ->check(CLI::Range(std::int64_t{1}, std::int64_t{1'000'000'000'000'000}).description(""))
      ->needs(cluster);
  accept_durations(simulate
                       .add_option("--deadline", a.workload.deadline_seconds,
                                   "Find the cheapest nodes that end all calls in this time")
                       ->needs(cluster));
  simulate.add_option("label", a.label, "Only this loop");
  simulate.callback([&a, machine, cluster] {
    if (machine->empty() && cluster->empty()) throw CLI::RequiredError("--machine or --cluster");
    cluster->empty() ? tune::simulate(a.common, a.file, a.label)
                     : tune::simulate_cluster(a.common, a.file, a.workload, a.label);
  });
}

void add_queries(CLI::App& app, Arguments& a) {
  add_command(app, a, "list", "List the stored plans", "--json").callback([&a] { tune::list(a.common); });

  CLI::App& show = add_command(app, a, "show", "Show a loop's plan, and why the other variants lost", "rays");
  show.add_option("label", a.label, "The loop's label")->required();
  show.callback([&a] { tune::show(a.common, a.label.value_or("")); });

  add_simulate(app, a);

  CLI::App& report = add_command(app, a, "report", "Write profiles, splits and timelines as one offline page",
                                 "-o report.html --trace trace.json");
  report.add_option("-o,--output", a.file, "The page")->type_name("FILE.html");
  report.add_option("--trace", a.trace, "The timelines, as Chrome trace JSON for Perfetto")
      ->type_name("FILE.json");
  report.add_option("label", a.label, "Only this loop");
  report.callback([&a] {
    if (a.file.empty() && a.trace.empty()) throw CLI::RequiredError("--output or --trace");
    tune::report(a.common, a.file, a.trace, a.label);
  });
}

void add_upkeep(CLI::App& app, Arguments& a) {
  CLI::App& to_file = add_command(app, a, "export", "Write records as one JSON file", "-o plans.json");
  to_file.add_option("-o,--output,file", a.file, "Where to (default: standard output)")->type_name("FILE");
  to_file.add_option("--label", a.label, "Only this loop");
  to_file.callback([&a] { tune::export_records(a.common, a.file, a.label); });

  CLI::App& from_file =
      add_command(app, a, "import", "Check exported records and add them to the database", "plans.json");
  from_file.add_option("file", a.file, "What export wrote")->required();
  from_file.add_flag("--replace", a.replace, "Replace even records that have seen more calls");
  from_file.callback([&a] { tune::import_records(a.common, a.file, a.replace); });

  CLI::App& prune =
      add_command(app, a, "prune", "Remove damaged files, and the records chosen", "--older-than 90d");
  accept_durations(
      prune.add_option("--older-than", a.pruning.older_than_seconds, "Records not updated for this long"));
  prune.add_option("--label", a.pruning.label, "This loop's records");
  prune.add_flag("--all", a.pruning.all, "Every record");
  prune.add_flag("--dry-run", a.pruning.dry_run, "Only say what would go");
  prune.callback([&a] { tune::prune(a.common, a.pruning); });
}

}  // namespace

int main(int argc, char** argv) {
  Arguments arguments;
  return glinda::apps::run_command_line(argc, argv, "glinda-tune",
                                        "Tunes Glinda's loops offline, and looks after their database",
                                        [&](CLI::App& app) {
                                          add_running_commands(app, arguments);
                                          add_queries(app, arguments);
                                          add_upkeep(app, arguments);
                                        });
}

#include <CLI/CLI.hpp>

#include "apps/common/command_line.hpp"
#include "apps/sparse/commands.hpp"

namespace {

namespace sparse = glinda::sparse;

void add_command(CLI::App& app, sparse::Options& options, const std::string& name,
                 const std::string& description, void (*run)(const sparse::Options&)) {
  CLI::App& command = *app.add_subcommand(name, description);
  command.add_option("file", options.file, "A Matrix Market file or a SNAP edge list, gzipped or not")
      ->required();
  command.add_flag("--json", options.json, "Print the result as JSON");
  command.add_option("--runs", options.runs, "How often to run the kernel (default: for half a second)")
      ->check(CLI::Range(1, 1'000'000));
  command.footer("Example: glinda-sparse " + name + " wiki-Vote.txt.gz --json");
  command.callback([&options, run] { run(options); });
}

}  // namespace

int main(int argc, char** argv) {
  sparse::Options options;
  return glinda::apps::run_command_line(
      argc, argv, "glinda-sparse", "Sparse kernels, tuned by Glinda and timed beside plain Kokkos",
      [&](CLI::App& app) {
        add_command(app, options, "spmv", "Multiply the matrix by x, where x[j] = 1 + j mod 7",
                    sparse::run_spmv);
        add_command(app, options, "pagerank", "Rank the graph's vertices", sparse::run_pagerank);
        add_command(app, options, "triangles", "Count the triangles of the undirected graph",
                    sparse::run_triangles);
      });
}

// simulate and devices: the commands that deal in machine descriptions.

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "apps/common/temporary_folder.hpp"
#include "apps/tune/catalog.hpp"
#include "apps/tune/child.hpp"
#include "apps/tune/node_simulation.hpp"
#include "apps/tune/text.hpp"
#include "glinda/explain.hpp"

namespace glinda::tune {
namespace {

nlohmann::json simulate_loop(const db::Record& record, const MachineDescription& description) {
  const NodeSimulation node(record, record.profile, description);
  nlohmann::json times;
  for (const auto& [mode, seconds] : node.seconds()) times[std::string(name(mode))] = seconds;
  return {{"label", loop_name(record)},
          {"elements", record.elements},
          {"plan", name(node.best())},
          {"seconds", node.seconds().at(node.best())},
          {"accelerator_share", node.accelerator_share()},
          {"modes", times},
          {"simulated", true}};
}

void print_accelerator(const std::string& name, const DeviceProfile& rates) {
  fmt::print("{}, on a loop of dependent multiply-adds:\n", name);
  print_table({{"  throughput", fmt::format("{:.3g} host cores", rates.throughput)},
               {"  one element", fmt::format("{:.3g} times as long as on a host core", rates.latency)},
               {"  launch", format_seconds(rates.launch_seconds)},
               {"  copies", fmt::format("{:.3g} GB/s", 1e-9 / rates.seconds_per_byte)},
               {"  host beside it", fmt::format("{:.2f} times as slow", rates.host_slowdown)}});
}

}  // namespace

void simulate(const Common& common, const std::filesystem::path& machine,
              const std::optional<std::string>& label) {
  const MachineDescription description = read_machine(machine);
  nlohmann::json all = nlohmann::json::array();
  std::vector<std::vector<std::string>> rows{
      {"label", "elements", "plan", "on accelerator", "time", "equal blocks", "speed-up"}};
  for (const Entry& entry : read_catalog(common, label)) {
    if (entry.record.profile.empty()) {
      rows.push_back({loop_name(entry.record), std::to_string(entry.record.elements), "no cost profile"});
      continue;
    }
    const nlohmann::json& loop = all.emplace_back(simulate_loop(entry.record, description));
    rows.push_back({loop["label"], dump(loop["elements"]), loop["plan"],
                    fmt::format("{:.0f} %", 100 * loop["accelerator_share"].get<double>()),
                    format_seconds(loop["seconds"]), format_seconds(loop["modes"]["blocks"]),
                    format_ratio(loop["modes"]["blocks"], loop["seconds"])});
  }
  if (common.json) return print_json(all);
  fmt::print("Simulated, not measured: {} threads{}{}\n", description.machine.threads,
             description.has_accelerator ? " and " : "",
             printable(fmt::format("{}", fmt::join(description.accelerator_names, " + "))));
  print_table(rows);
}

int devices(const Common& common) {
  // Measuring needs Kokkos, and so perhaps a GPU driver. It is a program of its own, so that this one does
  // not.
  const apps::TemporaryFolder folder;
  const int status = Child({companion("glinda-measure"), folder / "machine.json"}, {{}, {}, true}).wait();
  if (Child::interruption() != 0) return 128 + Child::interruption();
  if (status != 0) throw std::runtime_error("could not measure this machine");
  if (common.json) {
    print_json(read_json(folder / "machine.json"));
    return 0;
  }
  const MachineDescription description = read_machine(folder / "machine.json");
  const Machine& machine = description.machine;
  fmt::print("host: {} threads, started in {}\n", machine.threads, format_seconds(machine.launch_seconds));
  if (machine.accelerators.empty())
    fmt::print("There is no accelerator. GLINDA_DEVICES=host,emulated adds an emulated one.\n");
  for (std::size_t i = 0; i < machine.accelerators.size(); ++i)
    print_accelerator(description.accelerator_names[i], machine.accelerators[i].rates);
  return 0;
}

}  // namespace glinda::tune

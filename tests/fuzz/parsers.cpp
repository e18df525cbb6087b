#include "tests/fuzz/parsers.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <sstream>

#include "apps/acoustic/angles.hpp"
#include "apps/acoustic/flight_readers.hpp"
#include "apps/acoustic/flyover_job.hpp"
#include "apps/common/temporary_folder.hpp"
#include "apps/sparse/matrix_reader.hpp"
#include "apps/tune/machine_file.hpp"
#include "glinda/explain.hpp"
#include "glinda/runtime/runtime.hpp"
#include "partitioner/plan.hpp"
#include "partitioner/simulator.hpp"
#include "tuning-db/format.hpp"

namespace glinda::fuzz {
namespace {

/// Parsers refuse with a std::runtime_error, so this passes through refusal().
void promise(bool holds, const std::string& what) {
  if (!holds) throw std::logic_error("expected that " + what);
}

bool are_finite(std::initializer_list<double> values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

std::filesystem::path as_file(std::string_view bytes) {
  static const apps::TemporaryFolder folder;
  // Some file systems flush a file that is rewritten.
  std::filesystem::remove(folder / "input");
  return folder.write("input", bytes);
}

/// The first lines of `bytes`, with empty ones for those that it lacks.
template <std::size_t count>
std::array<std::string, count> lines_of(std::string_view bytes) {
  std::array<std::string, count> lines;
  std::istringstream text{std::string(bytes.substr(0, bytes.find('\0')))};
  for (std::string& line : lines) std::getline(text, line);
  return lines;
}

void read_settings(std::string_view bytes) {
  constexpr std::array names{"GLINDA_MODE", "GLINDA_DEVICES", "GLINDA_SPLIT", "GLINDA_VARIANT"};
  const auto values = lines_of<names.size()>(bytes);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread runs
  for (std::size_t i = 0; i < names.size(); ++i) setenv(names.at(i), values.at(i).c_str(), 1);
  Settings settings = Settings::from_environment();
  settings.database = settings.site_database = settings.journal = "";
  promise(settings.split.value_or(0) >= 0 && settings.split.value_or(0) <= 1, "the split is a share");
  const detail::Runtime runtime(settings);
}

void check_times(const CostProfile& profile, const Machine& machine, std::initializer_list<Mode> modes) {
  for (const Mode mode : modes) promise(simulate(mode, profile, machine) >= 0, "a simulated time is a time");
}

void read_record(std::string_view bytes) {
  const db::Record record = db::decode(bytes);
  const std::string text = db::encode(record);
  try {
    promise(db::encode(db::decode(text)) == text, "a record survives being stored");
  } catch (const db::BadRecord& error) {
    promise(false, std::string("a stored record can be read, but ") + error.what());
  }
  std::ostringstream() << explain_record(record);
  if (record.profile.empty()) return;
  Machine machine{3, record.launch_seconds, {{.rates = record.device, .traffic = record.traffic}}};
  for (const DeviceProfile& rates : record.more_devices) machine.accelerators.push_back({.rates = rates});
  check_times(record.profile, machine, {Mode::blocks, Mode::balanced, Mode::device, Mode::split});
}

void check_machine(const tune::MachineDescription& description) {
  const CostProfile profile({{{0, 1000}, 1e-6}, {{1000, 1010}, 1e-3}});
  check_times(profile, description.machine, {Mode::blocks, Mode::balanced});
  if (description.has_accelerator) check_times(profile, description.machine, {Mode::device, Mode::split});
}

nlohmann::json json_of(std::string_view bytes) { return nlohmann::json::parse(bytes, nullptr, false, true); }

void read_machine(std::string_view bytes) { check_machine(tune::machine_from_json(json_of(bytes))); }

void read_cluster(std::string_view bytes) {
  for (const tune::NodeKind& kind : tune::cluster_from_json(json_of(bytes)).kinds) {
    promise(kind.count >= 0 && kind.price_per_hour >= 0, "no count or price is negative");
    check_machine(kind.machine);
  }
}

/// A first line that starts with '=' is the value of --columns.
void read_profile(std::string_view bytes) {
  std::vector<std::string> columns;
  if (bytes.starts_with('=')) {
    std::istringstream names(lines_of<1>(bytes.substr(1))[0]);
    for (std::string name; std::getline(names, name, ',');) columns.push_back(name);
  }
  const flyover::Weather weather = acoustic::read_sounding(as_file(bytes), columns).weather;
  promise(weather.size() > 1 && weather.front().height_m == 0, "a profile rises from the ground");
  promise(std::ranges::adjacent_find(weather, std::greater_equal(), &flyover::WeatherLevel::height_m) ==
              weather.end(),
          "heights rise");
  for (const flyover::WeatherLevel& level : weather) {
    promise(are_finite({level.height_m, level.sound_speed_m_s, level.east_m_s, level.north_m_s,
                        level.humidity_pct, level.pressure_kpa}) &&
                level.sound_speed_m_s > 0 && level.pressure_kpa > 0,
            "the air is possible");
  }
}

void check_place(const flyover::Vector& place) {
  promise(are_finite({place.x, place.y, place.z}) && place.z >= 0,
          "a place is finite, and not under the ground");
}

void read_trajectory(std::string_view bytes) {
  const acoustic::Trajectory track = acoustic::read_trajectory(as_file(bytes));
  promise(std::ranges::adjacent_find(track, std::greater_equal(), &flyover::Emission::time_s) == track.end(),
          "time runs forward");
  for (const flyover::Emission& point : track) check_place(point.position);
}

void read_spectrum(std::string_view bytes) {
  acoustic::Notes notes;
  for (const float energy : acoustic::read_spectrum(as_file(bytes), notes))
    promise(std::isfinite(energy) && energy >= 0, "a band has an energy");
}

void read_receivers(std::string_view bytes) {
  for (const flyover::Receiver& receiver : acoustic::read_receivers(as_file(bytes), 1.2))
    check_place(receiver.position);
}

/// The values of --angles, --grid and --ground, a line each.
void read_options(std::string_view bytes) {
  const auto [angles, grid, ground] = lines_of<3>(bytes);
  for (const double angle : acoustic::parse_angles(angles))
    promise(std::abs(angle) <= 90, "an angle is at most 90");
  acoustic::Notes notes;
  acoustic::make_job({.grid = grid, .ground = ground}, notes);
}

void read_matrix(std::string_view bytes) {
  const sparse::Matrix matrix = sparse::read_matrix(as_file(bytes));
  promise(std::ssize(matrix.starts) == matrix.rows + 1 && std::ssize(matrix.indices) == matrix.entries() &&
              std::ssize(matrix.values) == matrix.entries(),
          "the arrays fit the size");
  promise(
      std::ranges::all_of(matrix.indices, [&](int column) { return column >= 0 && column < matrix.columns; }),
      "columns lie within the size");
  promise(std::ranges::all_of(matrix.values, [](double value) { return std::isfinite(value); }),
          "values are finite");
}

}  // namespace

const std::map<std::string, Parser> parsers{{"cluster", read_cluster},   {"machine", read_machine},
                                            {"matrix", read_matrix},     {"options", read_options},
                                            {"profile", read_profile},   {"receivers", read_receivers},
                                            {"record", read_record},     {"settings", read_settings},
                                            {"spectrum", read_spectrum}, {"trajectory", read_trajectory}};

std::optional<std::string> refusal(Parser parser, std::string_view bytes) {
  try {
    parser(bytes);
    return std::nullopt;
  } catch (const std::runtime_error& error) {
    std::string cause = error.what();
    promise(!cause.empty() && cause.find('\n') == std::string::npos,
            "a refusal is one line, unlike: " + cause);
    return cause;
  }
}

}  // namespace glinda::fuzz

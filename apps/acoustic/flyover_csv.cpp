#include "apps/acoustic/flyover_csv.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace glinda::acoustic {
namespace {

/// Rows of cells, each followed by a comma until its row ends.
class Csv {
 public:
  explicit Csv(std::string header) : text_(std::move(header) + '\n') {}

  Csv& cell(std::string_view text) {
    text_.append(text).push_back(',');
    return *this;
  }

  /// Through whole numbers, which print several times faster than floating ones.
  template <int decimals>
  Csv& fixed(double value) {
    constexpr std::array<long long, 7> scales{1, 10, 100, 1000, 10'000, 100'000, 1'000'000};
    const long long scaled = std::llrint(std::abs(value) * scales[decimals]);
    if (value < 0 && scaled != 0) text_ += '-';
    const fmt::format_int whole(scaled / scales[decimals]);
    text_.append(whole.data(), whole.size());
    if constexpr (decimals > 0) {
      const fmt::format_int fraction(scales[decimals] + scaled % scales[decimals]);
      text_.append(1, '.').append(fraction.data() + 1, decimals);
    }
    text_ += ',';
    return *this;
  }

  Csv& level(double energy) { return fixed<2>(level_of(energy)); }
  Csv& exposure(const flyover::Exposure& sum) {
    return level(sum.peak).level(sum.integral).fixed<2>(sum.peak_time_s);
  }
  void end_row() { text_.back() = '\n'; }
  std::string take() { return std::move(text_); }

 private:
  std::string text_;
};

/// A spreadsheet would run a name that starts like a formula, so that gets an apostrophe.
std::string name_cell(const std::string& name) {
  const bool is_formula = name.find_first_of("=+-@\t\r") == 0;
  if (!is_formula && name.find_first_of(",;\"\n\t") == std::string::npos) return name;
  std::string cell = is_formula ? "\"'" : "\"";
  for (const char character : name) cell.append(character == '"' ? 2 : 1, character);
  return cell + '"';
}

/// Calls `add(name, emission, heard)` for each receiver and source position.
template <class Add>
void for_all_heard(const flyover::Job& job, const flyover::Result& result, const Add& add) {
  for (std::size_t receiver = 0; receiver < job.receivers.size(); ++receiver) {
    const std::string name = name_cell(job.receivers[receiver].name);
    for (std::size_t i = 0; i < job.emissions.size(); ++i)
      add(name, job.emissions[i], result.histories[receiver][i]);
  }
}

}  // namespace

double level_of(double energy) { return flyover::decibels(std::max(energy, 1e-20)); }

std::string levels_csv(const flyover::Job& job, const flyover::Result& result) {
  Csv csv("receiver,x_m,y_m,z_m,lamax_db,sel_db,lamax_time_s");
  for (std::size_t i = 0; i < job.receivers.size(); ++i) {
    const auto& [name, position] = job.receivers[i];
    csv.cell(name_cell(name))
        .fixed<2>(position.x)
        .fixed<2>(position.y)
        .fixed<2>(position.z)
        .exposure(result.exposures[i])
        .end_row();
  }
  return csv.take();
}

std::string history_csv(const flyover::Job& job, const flyover::Result& result, bool with_bands) {
  Csv csv("receiver,time_s,la_db,la_slow_db,emission_time_s,arrivals,zone,shadow_edge_m,limiting_ray_deg" +
          (with_bands ? fmt::format(",l{}_db", fmt::join(flyover::nominal_hz, "_db,l")) : ""));
  for_all_heard(job, result,
                [&](const std::string& name, const flyover::Emission& emission, const flyover::Heard& heard) {
                  csv.cell(name)
                      .fixed<3>(heard.time_s)
                      .level(heard.a_weighted)
                      .level(heard.a_slow)
                      .fixed<3>(emission.time_s)
                      .fixed<0>(heard.arrivals);
                  if (heard.shadow) {
                    csv.cell("shadow").fixed<0>(heard.shadow->distance_m).fixed<4>(heard.shadow->launch_deg);
                  } else {
                    csv.cell(heard.arrivals > 0 ? "lit,," : "shadow,,");
                  }
                  for (int band = 0; with_bands && band < flyover::band_count; ++band)
                    csv.level(heard.bands.at(band));
                  csv.end_row();
                });
  return csv.take();
}

std::string eigenrays_csv(const flyover::Job& job, const flyover::Result& result) {
  Csv csv("receiver,emission_time_s,elevation_deg,azimuth_deg,travel_time_s,reflections,spreading_db,miss_m");
  for_all_heard(job, result,
                [&](const std::string& name, const flyover::Emission& emission, const flyover::Heard& heard) {
                  for (const flyover::Eigenray& ray : heard.eigenrays) {
                    csv.cell(name)
                        .fixed<3>(emission.time_s)
                        .fixed<4>(ray.elevation_deg)
                        .fixed<4>(ray.azimuth_deg)
                        .fixed<6>(ray.time_s);
                    csv.fixed<0>(ray.reflections).fixed<2>(ray.spreading_db).fixed<3>(ray.miss_m).end_row();
                  }
                });
  return csv.take();
}

std::string footprint_csv(const flyover::Job& job, const flyover::Result& result) {
  const flyover::Grid& grid = *job.grid;
  Csv csv("x_m,y_m,lamax_db,sel_db,lamax_time_s");
  for (std::int64_t point = 0; point < grid.size(); ++point) {
    csv.fixed<2>(grid.x.at(point % grid.x.count))
        .fixed<2>(grid.y.at(point / grid.x.count))
        .exposure(result.footprint[point])
        .end_row();
  }
  return csv.take();
}

}  // namespace glinda::acoustic

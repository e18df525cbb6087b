#include "kernels/flyover/hearing.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace glinda::flyover {
namespace {

/// Turbulence scatters sound into every shadow and null, to about 30 dB under free field.
constexpr float scattered_share = 1e-3F;
/// A hop's arrivals: with or without a reflection near the source, and near the receiver.
constexpr std::size_t most_interfering = 4;

/// Rays overstate how fast a grazing reflection spreads: the wave follows the direct one. Without this, the
/// ground effect would vanish just before the shadow.
void share_grazing_spread(std::span<Arrival> arrivals) {
  if (arrivals.size() != 2 || arrivals[0].reflections + arrivals[1].reflections != 1) return;
  const Arrival& direct = arrivals[arrivals[0].reflections];
  Arrival& reflected = arrivals[arrivals[1].reflections];
  constexpr double grazing = 0.03;
  const double share =
      grazing * grazing / (grazing * grazing + reflected.sin_grazing * reflected.sin_grazing);
  const double ratio = direct.time_s / reflected.time_s;
  reflected.gain += share * (direct.gain * ratio * ratio - reflected.gain);
}

/// 10 log10 of a ratio of frequencies, to a hundredth of a band from 0.2 to 5.
float bands_between(float ratio) {
  const float t = (ratio - 1) / (ratio + 1);
  const float tt = t * t;
  return 8.6858896F * t * (1 + tt * (1.0F / 3 + tt * (1.0F / 5 + tt * (1.0F / 7 + tt * (1.0F / 6)))));
}

/// As if the air were uniform.
Arrival straight_arrival(const Spoke& spoke, double distance_m) {
  const Aim& aim = spoke.aim();
  const rays::Air& air = aim.origin.mean_air;
  const double rise = spoke.sky().plane_m() - aim.origin.position.z;
  const double length = std::sqrt(distance_m * distance_m + rise * rise);
  const double tailwind = air.mach * aim.bearing.cos + air.cross_mach * aim.bearing.sin;
  const double slowness = air.slowness / (length + tailwind * distance_m);
  return {.time_s = slowness * length * length,
          .gain = 1 / (length * length),
          .mean_height_m = aim.origin.position.z + rise / 2,
          .height_deviation_m = std::abs(rise) * (std::numbers::inv_sqrt3 / 2),
          .slowness = {slowness * distance_m, 0, slowness * rise}};
}

/// How many of the earliest arrivals interfere. A long list is cut at its longest pause, again and again.
std::size_t first_group(std::span<const Arrival> arrivals) {
  const auto pause = [&](std::size_t i) { return arrivals[i].time_s - arrivals[i - 1].time_s; };
  std::size_t count = arrivals.size();
  while (count > most_interfering) {
    std::size_t cut = 1;
    for (std::size_t i = 2; i < count; ++i) cut = pause(i) > pause(cut) ? i : cut;
    count = cut;
  }
  return count;
}

/// In a fixed order that vectorises.
double weighted_sum(const Bands& energy, const Bands& weights) {
  std::array<float, band_count / 3> sums{};
  for (std::size_t first = 0; first < band_count; first += sums.size()) {
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += energy[first + i] * weights[first + i];
  }
  return std::accumulate(sums.begin(), sums.end(), 0.0F);
}

}  // namespace

double a_weighting_db(double hz) {
  const auto pole = [hz](double corner) { return hz * hz + corner * corner; };
  return 2.0 + 20 * std::log10(std::pow(12194.0 * hz * hz, 2) /
                               (pole(20.6) * pole(12194) * std::sqrt(pole(107.7) * pole(737.9))));
}

Hearing::Hearing(const Job& job)
    : ground_(job.flow_resistivity),
      absorption_(job.absorption),
      hz_(over_bands([](double hz) { return hz; })),
      a_weights_(over_bands([](double hz) { return energy_of(a_weighting_db(hz)); })),
      // The first creeping wave over hard ground loses 0.882 (k / (2 R^2))^(1/3) nepers a metre.
      creeping_db_(over_bands([](double hz) { return 8.686 * 0.882 * std::cbrt(std::numbers::pi * hz); })) {
  std::ranges::copy(job.spectrum, spectrum_.begin() + padding);
}

Bands Hearing::amplitudes(const Path& path, const Arrival& arrival) const {
  // A band is heard from the part of the spectrum that the source's motion shifts into it.
  const auto [along, across, up] = arrival.slowness;
  const auto emitted_ratio =
      static_cast<float>(1 - along * path.velocity.x - across * path.velocity.y - up * path.velocity.z);
  const float shift =
      std::clamp(padding + bands_between(std::max(emitted_ratio, 0.01F)), 0.0F, 2.0F * padding - 1);
  const float* source = &spectrum_[static_cast<std::size_t>(shift)];
  const float part = shift - std::floor(shift);

  // The heights that a straight ray of the same mean and deviation would span.
  const double half_span = std::numbers::sqrt3 * arrival.height_deviation_m;
  const Bands db_per_m =
      path.absorption->mean_db_per_m(arrival.mean_height_m - half_span, arrival.mean_height_m + half_span);
  const auto length = static_cast<float>(absorption_ ? arrival.time_s * path.sound_speed_m_s : 0);
  // A receiver that the source runs over hears the level at 1 m.
  const auto gain = static_cast<float>(std::min(arrival.gain, 1.0));
  Bands result;
  for (int band = 0; band < band_count; ++band) {
    result[band] = std::sqrt(gain * ((1 - part) * source[band] + part * source[band + 1])) *
                   amplitude_after(length * db_per_m[band]);
  }
  return result;
}

void Hearing::add_interfering(const Path& path, std::span<const Arrival> arrivals, Bands& energy) const {
  std::array<ComplexBands, most_interfering> waves;
  Bands sum = energy;
  for (std::size_t i = 0; i < arrivals.size(); ++i) {
    ComplexBands wave{amplitudes(path, arrivals[i]), {}};
    if (arrivals[i].reflections > 0) {
      const ComplexBands reflection = ground_.reflection(arrivals[i].sin_grazing, arrivals[i].time_s);
      for (int bounce = 0; bounce < arrivals[i].reflections; ++bounce) {
        for (int band = 0; band < band_count; ++band) wave.set(band, wave[band] * reflection[band]);
      }
    }
    for (int band = 0; band < band_count; ++band) sum[band] += squared(wave[band]);
    for (std::size_t earlier = 0; earlier < i; ++earlier) {
      const auto delay = static_cast<float>(std::max(arrivals[i].time_s - arrivals[earlier].time_s, 1e-12));
      for (int band = 0; band < band_count; ++band) {
        // The mean of the cross term over the band, whose middle and half width are these multiples of hz.
        const float turns = 1.0066347F * hz_[band] * delay;
        const float half_width = 0.1153838F * hz_[band] * delay;
        const Complex product = wave[band] * conjugate(waves[earlier][band]);
        // Small angles are spared the rounding of the reduction to a quarter turn.
        const float coherence =
            half_width < 0.002F ? 1 : sine_of_turns(half_width) / (6.2831853F * half_width);
        sum[band] +=
            2 * coherence * (product.re * sine_of_turns(turns + 0.25F) - product.im * sine_of_turns(turns));
      }
    }
    waves[i] = wave;
  }
  energy = sum;
}

Bands Hearing::sum_of(const Path& path, std::span<Arrival> arrivals) const {
  std::ranges::sort(arrivals, {}, &Arrival::time_s);
  share_grazing_spread(arrivals);
  Bands energy{};
  for (std::span<const Arrival> rest = arrivals; !rest.empty();) {
    const std::size_t count = first_group(rest);
    add_interfering(path, rest.first(count), energy);
    rest = rest.subspan(count);
  }
  return energy;
}

/// The sound at the edge goes on spreading and being absorbed, and leaks upward as a creeping wave.
Bands Hearing::in_shadow(const Path& path, std::span<Arrival> arrivals, double depth_m,
                         double radius_m) const {
  for (Arrival& arrival : arrivals) {
    const double time_s = arrival.time_s + depth_m * arrival.slowness.x;
    arrival.gain *= arrival.time_s * arrival.time_s / (time_s * time_s);
    arrival.time_s = time_s;
  }
  Bands energy = sum_of(path, arrivals);
  const auto reach = static_cast<float>(depth_m / std::cbrt(path.sound_speed_m_s * radius_m * radius_m));
  for (int band = 0; band < band_count; ++band)
    energy[band] *= amplitude_after(2 * reach * creeping_db_[band]);
  return energy;
}

void Hearing::hear(const Spoke& spoke, const Emission& emission, std::span<const double> distances_m,
                   std::span<Heard> heard) const {
  thread_local std::vector<std::vector<Arrival>> lists;
  lists.resize(std::max(lists.size(), distances_m.size()));
  find_arrivals(spoke, distances_m, std::span(lists).first(distances_m.size()));
  const std::optional<ShadowEdge> edge = find_shadow_edge(spoke);
  std::vector<Arrival> at_edge;
  if (edge) find_arrivals(spoke, {&edge->distance_m, 1}, {&at_edge, 1});

  const Aim& aim = spoke.aim();
  const auto [cos, sin] = aim.bearing;
  const auto [east, north, up] = emission.velocity;
  Path path{
      nullptr, {east * cos + north * sin, north * cos - east * sin, up}, 1 / aim.origin.mean_air.slowness};
  const auto gain = static_cast<float>(energy_of(emission.gain_db));
  for (std::size_t i = 0; i < distances_m.size(); ++i) {
    std::vector<Arrival>& arrivals = lists[i];
    Heard& out = heard[i];
    path.absorption = &spoke.sky().absorption_at(aim.origin.position.x + cos * distances_m[i] / 2);
    out.arrivals = static_cast<int>(arrivals.size());
    // The direct sound and its reflection end a little apart. What is left of them does not light the shadow.
    const bool is_remnant =
        arrivals.size() < 2 || std::ranges::max(arrivals, {}, &Arrival::reflections).reflections == 0;
    out.shadow = edge && distances_m[i] > edge->distance_m && is_remnant ? edge : std::nullopt;
    if (out.shadow) {
      // The circle that touches the ground and passes through the source and the edge.
      const double span =
          edge->distance_m / (std::sqrt(aim.origin.position.z) + std::sqrt(spoke.sky().plane_m()));
      arrivals = at_edge;
      out.bands =
          in_shadow(path, arrivals, distances_m[i] - edge->distance_m, std::max(span * span / 2, 1.0));
    } else {
      out.bands = sum_of(path, arrivals);
    }
    const Arrival straight = straight_arrival(spoke, distances_m[i]);
    const Bands free_field = amplitudes(path, straight);
    for (int band = 0; band < band_count; ++band) {
      out.bands[band] =
          gain * std::max(out.bands[band], scattered_share * free_field[band] * free_field[band]);
    }
    out.a_weighted = weighted_sum(out.bands, a_weights_);
    out.time_s = emission.time_s + (arrivals.empty() ? straight : arrivals.front()).time_s;
  }
}

}  // namespace glinda::flyover

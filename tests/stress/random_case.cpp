#include "tests/stress/random_case.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <initializer_list>
#include <limits>
#include <string_view>

#include "glinda/detail/forms.hpp"
#include "partitioner/variant.hpp"

namespace glinda::stress {
namespace {

template <class Value>
Value one_of(Random& random, std::initializer_list<Value> values) {
  return values.begin()[random() % values.size()];
}

double fraction(Random& random) { return std::uniform_real_distribution<double>()(random); }

/// Every power of two is as likely, and so are the sizes right beside one.
std::int64_t random_size(Random& random) {
  const std::uint64_t power = std::uint64_t{1} << random() % std::bit_width(std::uint64_t{max_elements} - 1);
  return static_cast<std::int64_t>(random() % 4 == 0 ? power - 1 + random() % 3 : power + random() % power);
}

std::int64_t items_of(std::string_view shape, std::int64_t i, std::int64_t end, std::int64_t peak,
                      Random& random) {
  if (shape == "ramp") return 16 * i / end;
  if (shape == "peak") return i >= peak && i < peak + 8 ? 4000 : 1;
  if (shape == "giant") return i == peak ? 100'000 : 0;
  if (shape == "heavy tail") return static_cast<std::int64_t>(1 / (fraction(random) + 1e-4)) - 1;
  return shape == "flat" ? 3 : 0;
}

double hint_of(std::string_view kind, double cost, Random& random) {
  using Limits = std::numeric_limits<double>;
  if (kind == "inverted") return 1 / (cost + 1);
  if (kind == "negative") return -cost;
  if (kind == "zero") return 0;
  if (kind == "NaN") return Limits::quiet_NaN();
  if (kind == "huge") return 1e37 * (cost + 1);
  if (kind == "random bits") return std::bit_cast<double>(random());
  if (kind == "spoilt" && random() % 50 == 0)
    return one_of(random, {Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity(), -1.0, 3e38, 1e-45});
  return cost;
}

std::string random_devices(Random& random) {
  const auto accelerators = one_of(random, {0, 1, 1, 2, 3, 5});
  std::string devices = accelerators == 0 || random() % 6 != 0 ? "host" : "";
  for (int i = 0; i < accelerators; ++i) {
    devices += devices.empty() ? "emulated" : ",emulated";
    devices += one_of(random, {"", "", "", ":memory=1", ":delay=100", ":slowdown=3"});
  }
  return devices;
}

std::string random_variant(Random& random) {
  const auto forms = detail::all_forms.at(random() % detail::all_forms.size());
  const std::string mode(mode_names.at(random() % mode_names.size()));
  const std::string form(forms[random() % forms.size()].name);
  return one_of(random, {mode, form, mode + "," + form});
}

}  // namespace

Case random_case(Random& random) {
  Case input;
  input.begin = one_of(random, {0, 0, 1, 1000});
  input.end = input.begin + random_size(random);
  const std::string shape = one_of(random, {"empty", "flat", "ramp", "peak", "giant", "heavy tail"});
  const std::string kind = one_of(
      random, {"right", "right", "inverted", "negative", "zero", "NaN", "huge", "random bits", "spoilt"});
  const auto peak = static_cast<std::int64_t>(random() % (input.end + 1));
  input.offsets.push_back(one_of(random, {0, 5}));
  for (std::int64_t i = 0; i < input.end; ++i) {
    const std::int64_t items = items_of(shape, i, input.end, peak, random);
    input.offsets.push_back(input.offsets.back() + items);
    input.hints.push_back(hint_of(kind, static_cast<double>(items), random));
  }
  input.description = "elements " + std::to_string(input.begin) + " to " + std::to_string(input.end) + ", " +
                      shape + " costs, " + kind + " hints";
  return input;
}

Settings random_settings(Random& random, const std::string& database) {
  Settings settings{.database = database};
  settings.tuning = one_of(random, {Tuning::adapt, Tuning::adapt, Tuning::adapt, Tuning::search,
                                    Tuning::search, Tuning::frozen, Tuning::off});
  // The default is the only list that has the GPU, if there is one.
  if (random() % 5 != 0) settings.devices = random_devices(random);
  if (random() % 3 == 0)
    settings.split = one_of(random, {0.0, 1.0, 1e-9, fraction(random), fraction(random)});
  if (random() % 3 == 0) settings.variant = random_variant(random);
  return settings;
}

bool is_refused_by_settings(const Error& error) {
  return std::string_view(error.what()).find("none of its variants can run") != std::string_view::npos;
}

std::string describe(const Settings& settings) {
  const Tuning tuning = settings.tuning;
  return std::string("GLINDA_MODE=") +
         (tuning == Tuning::adapt    ? "adapt"
          : tuning == Tuning::search ? "search"
          : tuning == Tuning::frozen ? "frozen"
                                     : "off") +
         " GLINDA_DEVICES=" + settings.devices +
         " GLINDA_SPLIT=" + (settings.split ? std::to_string(*settings.split) : "") +
         " GLINDA_VARIANT=" + settings.variant;
}

}  // namespace glinda::stress

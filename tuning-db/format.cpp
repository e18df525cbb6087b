#include "tuning-db/format.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <nlohmann/json.hpp>
#include <sstream>

namespace glinda {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceProfile, launch_seconds, throughput, latency, seconds_per_byte,
                                   host_slowdown, split_overhead_seconds)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Traffic, host_only, device_only, split_serial, split_overlapped,
                                   per_host_element, per_device_element, device_memory)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Range, begin, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Activity, worker, copying, start_seconds, seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timeline, activities, accelerator_ranges)

static void to_json(nlohmann::json& json, Mode mode) { json = name(mode); }

static void from_json(const nlohmann::json& json, Mode& mode) {
  const auto* found = std::ranges::find(mode_names, json.get<std::string>());
  if (found == mode_names.end()) throw db::BadRecord("it names an unknown mode");
  mode = static_cast<Mode>(found - mode_names.begin());
}

static void to_json(nlohmann::json& json, const CostProfile& profile) {
  json = nlohmann::json::array();
  for (const Segment& segment : profile.segments()) json.push_back({segment.end, segment.cost});
}

static void from_json(const nlohmann::json& json, CostProfile& profile) {
  std::vector<Segment> segments;
  for (const auto& entry : json.get_ref<const nlohmann::json::array_t&>()) {
    if (!entry.at(0).is_number_integer()) throw db::BadRecord("a segment's end is not a whole number");
    const Segment segment{{segments.empty() ? 0 : segments.back().end, entry.at(0)}, entry.at(1)};
    if (segment.end <= segment.begin) throw db::BadRecord("its profile's segments are out of order");
    if (segment.cost <= 0 || segment.cost > 1e9) throw db::BadRecord("its profile has an impossible cost");
    segments.push_back(segment);
  }
  profile = CostProfile(std::move(segments));
}

namespace db {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Key, program, label, functor, compiler, kokkos, cpu, accelerator, threads)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NamedVariant, mode, form, device_form)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Rating, variant, predicted_seconds, measured_seconds, calls)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Record, key, elements, calls, profile, launch_seconds, scalar_ratio,
                                   anywhere, traffic, device, plan, baseline, ratings, timeline)

namespace {

/// A label may be any bytes; those that are not UTF-8 are replaced.
std::string dump(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void check(const Record& record) {
  const auto within = [](double low, std::initializer_list<double> values) {
    return std::ranges::all_of(values, [low](double value) { return value >= low && value <= 1e18; });
  };
  if (record.elements <= 0 || record.calls < 0 || record.calls > std::int64_t{1} << 60 ||
      record.key.threads <= 0 || record.elements > std::int64_t{1} << 62) {
    throw BadRecord("it has an impossible count");
  }
  if (!record.profile.empty() && record.profile.size() != record.elements) {
    throw BadRecord("its profile does not cover its elements");
  }
  const bool ratings_valid = std::ranges::all_of(record.ratings, [&](const Rating& rating) {
    return within(0, {rating.predicted_seconds, rating.measured_seconds, static_cast<double>(rating.calls)});
  });
  const Traffic& traffic = record.traffic;
  if (!within(0, {traffic.host_only, traffic.device_only, traffic.split_serial, traffic.split_overlapped,
                  traffic.per_host_element, traffic.per_device_element, traffic.device_memory})) {
    throw BadRecord("it has an impossible number of bytes");
  }
  const auto is_possible = [&](const DeviceProfile& device) {
    return within(0, {device.split_overhead_seconds}) &&
           within(1e-15, {device.launch_seconds, device.throughput, device.latency, device.seconds_per_byte,
                          device.host_slowdown});
  };
  if (!ratings_valid || !within(0, {record.launch_seconds, record.scalar_ratio}) ||
      !is_possible(record.device) || !std::ranges::all_of(record.more_devices, is_possible)) {
    throw BadRecord("it has an impossible time or rate");
  }
}

}  // namespace

std::string encode(const Record& record) {
  nlohmann::json json = record;
  json["glinda_format"] = format_version;
  if (!record.more_devices.empty()) json["more_devices"] = record.more_devices;
  return dump(json) + "\n";
}

Record decode(std::string_view text) {
  try {
    const auto json = nlohmann::json::parse(text);
    const auto& version = json.at("glinda_format");
    if (!version.is_number_unsigned() || version == 0) throw BadRecord("it has no format version");
    if (version > format_version)
      throw NewerFormat("it has format " + version.dump() + ", from a later Glinda");
    auto record = json.get<Record>();
    record.more_devices = json.value("more_devices", record.more_devices);
    check(record);
    return record;
  } catch (const nlohmann::json::exception& error) {
    throw BadRecord(std::string("it is not a tuning record: ") + error.what());
  }
}

std::string digest(const Key& key) {
  const std::string text = dump(key);
  std::ostringstream digits;
  digits.imbue(std::locale::classic());
  digits << std::hex << std::setfill('0') << std::setw(16) << XXH64(text.data(), text.size(), 0);
  return digits.str();
}

}  // namespace db
}  // namespace glinda

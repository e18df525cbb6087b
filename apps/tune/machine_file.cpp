#include "apps/tune/machine_file.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>

#include "apps/tune/text.hpp"

namespace glinda::tune {
namespace {

/// Takes an object's fields one by one, so that a misspelt one is left over and can be refused.
class Fields {
 public:
  Fields(nlohmann::json object, std::string what) : left_(std::move(object)), what_(std::move(what)) {
    if (!left_.is_object()) throw std::runtime_error(what_ + " must be a JSON object");
  }

  nlohmann::json take(const std::string& name) {
    known_.push_back(name);
    nlohmann::json value = left_.value(name, nlohmann::json());
    left_.erase(name);
    return value;
  }

  double number(const std::string& name, double low, double high, std::optional<double> fallback = {}) {
    const nlohmann::json value = take(name);
    if (value.is_null() && fallback) return *fallback;
    if (!value.is_number() || value < low || value > high) {
      throw std::runtime_error(
          fmt::format("{} needs \"{}\": a number from {:g} to {:g}", what_, name, low, high));
    }
    return value;
  }

  int whole_number(const std::string& name, int low, int high, std::optional<double> fallback = {}) {
    const double value = number(name, low, high, fallback);
    if (value != std::floor(value))
      throw std::runtime_error(fmt::format("{} needs a whole number for \"{}\"", what_, name));
    return static_cast<int>(value);
  }

  std::string text(const std::string& name, const std::string& fallback) {
    const nlohmann::json value = take(name);
    return value.is_string() ? value.get<std::string>() : fallback;
  }

  /// A single object stands for a list of one.
  nlohmann::json list(const std::string& name) {
    nlohmann::json value = take(name);
    return value.is_array() || value.is_null() ? value : nlohmann::json::array({value});
  }

  const std::string& what() const { return what_; }

  void finish() const {
    if (left_.empty()) return;
    throw std::runtime_error(fmt::format("{} has the unknown field \"{}\"; valid are {}", what_,
                                         printable(left_.begin().key()), fmt::join(known_, ", ")));
  }

 private:
  nlohmann::json left_;
  std::string what_;
  std::vector<std::string> known_;
};

void add_accelerators(Fields fields, MachineDescription& description) {
  constexpr std::size_t most_accelerators = 16;
  const std::string name = fields.text("name", "accelerator");
  const int count = fields.whole_number("count", 1, most_accelerators, 1);
  const AcceleratorModel model{{.launch_seconds = fields.number("launch_seconds", 0, 1, 10e-6),
                                .throughput = fields.number("throughput", 1e-3, 1e6),
                                .latency = fields.number("latency", 1e-3, 1e4, 20),
                                .seconds_per_byte = 1 / fields.number("bytes_per_second", 1e3, 1e15, 2e10),
                                .host_slowdown = fields.number("host_slowdown", 1, 100, 1)},
                               fields.number("memory_bytes", 0, 1e15, 1e15)};
  fields.finish();
  description.has_accelerator = true;
  description.accelerator_names.insert(description.accelerator_names.end(), count, name);
  description.machine.accelerators.resize(description.accelerator_names.size(), model);
  if (description.accelerator_names.size() > most_accelerators)
    throw std::runtime_error(fmt::format("a machine may have at most {} accelerators", most_accelerators));
}

/// Takes all fields that are left.
MachineDescription machine_of(Fields& fields) {
  MachineDescription description;
  description.machine.threads = fields.whole_number("threads", 1, 4096);
  description.machine.launch_seconds = fields.number("launch_seconds", 0, 1, 3e-6);
  description.core_speed = fields.number("core_speed", 1e-3, 1e3, 1);
  const nlohmann::json accelerators = fields.list("accelerator");
  fields.finish();
  for (const nlohmann::json& accelerator : accelerators)
    add_accelerators({accelerator, "an accelerator of " + fields.what()}, description);
  return description;
}

template <class Read>
auto read_description(const std::filesystem::path& file, const Read& read) {
  const nlohmann::json json = read_json(file);
  try {
    return read(json);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(file.string() + ": " + error.what());
  }
}

}  // namespace

MachineDescription machine_from_json(const nlohmann::json& json) {
  if (json.contains("nodes")) throw std::runtime_error("this describes a cluster, so give it with --cluster");
  Fields fields(json, "a machine");
  fields.take("name");
  return machine_of(fields);
}

ClusterDescription cluster_from_json(const nlohmann::json& json) {
  constexpr std::size_t most_kinds = 8;
  constexpr int most_nodes = 16'384;
  Fields fields(json, "a cluster");
  fields.take("name");
  const nlohmann::json kinds = fields.list("nodes");
  if (kinds.empty() || kinds.size() > most_kinds)
    throw std::runtime_error(fmt::format("a cluster needs \"nodes\": a list of 1 to {} kinds", most_kinds));
  ClusterDescription cluster{.latency_seconds = fields.number("latency_seconds", 0, 1, 5e-6)};
  fields.finish();
  int nodes = 0;
  for (const nlohmann::json& entry : kinds) {
    const std::string place = fmt::format("node kind {}", cluster.kinds.size() + 1);
    Fields kind(entry, place);
    const std::string name = kind.text("name", place);
    if (std::ranges::count(cluster.kinds, name, &NodeKind::name) > 0)
      throw std::runtime_error(fmt::format("two kinds of node are named \"{}\"", printable(name)));
    cluster.kinds.push_back({name, kind.whole_number("count", 0, most_nodes),
                             kind.number("price_per_hour", 0, 1e12), machine_of(kind)});
    nodes += cluster.kinds.back().count;
  }
  if (nodes < 1 || nodes > most_nodes)
    throw std::runtime_error(
        fmt::format("a cluster needs 1 to {} nodes in all, but has {}", most_nodes, nodes));
  return cluster;
}

MachineDescription read_machine(const std::filesystem::path& file) {
  return read_description(file, machine_from_json);
}

ClusterDescription read_cluster(const std::filesystem::path& file) {
  return read_description(file, cluster_from_json);
}

}  // namespace glinda::tune

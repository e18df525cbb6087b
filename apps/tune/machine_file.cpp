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

  std::string text(const std::string& name, const std::string& fallback) {
    const nlohmann::json value = take(name);
    return value.is_string() ? value.get<std::string>() : fallback;
  }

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

}  // namespace

MachineDescription machine_from_json(const nlohmann::json& json) {
  MachineDescription description;
  Machine& machine = description.machine;
  Fields host(json, "a machine");
  host.take("name");
  const double threads = host.number("threads", 1, 4096);
  if (threads != std::floor(threads))
    throw std::runtime_error("a machine needs a whole number of \"threads\"");
  machine.threads = static_cast<int>(threads);
  machine.launch_seconds = host.number("launch_seconds", 0, 1, 3e-6);
  description.core_speed = host.number("core_speed", 1e-3, 1e3, 1);
  const nlohmann::json accelerator_json = host.take("accelerator");
  host.finish();
  if (accelerator_json.is_null()) return description;

  description.has_accelerator = true;
  Fields accelerator(accelerator_json, "an accelerator");
  description.accelerator_name = accelerator.text("name", "accelerator");
  AcceleratorModel& model = machine.accelerators.emplace_back();
  model.rates = {.launch_seconds = accelerator.number("launch_seconds", 0, 1, 10e-6),
                 .throughput = accelerator.number("throughput", 1e-3, 1e6),
                 .latency = accelerator.number("latency", 1e-3, 1e4, 20),
                 .seconds_per_byte = 1 / accelerator.number("bytes_per_second", 1e3, 1e15, 2e10),
                 .host_slowdown = accelerator.number("host_slowdown", 1, 100, 1)};
  model.memory = accelerator.number("memory_bytes", 0, 1e15, 1e15);
  accelerator.finish();
  return description;
}

}  // namespace glinda::tune

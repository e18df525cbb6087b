#include "glinda/runtime/device_set.hpp"

#include <charconv>

#include "glinda/error.hpp"
#include "glinda/runtime/kokkos_glue.hpp"
#include "glinda/runtime/text.hpp"

namespace glinda::detail {
namespace {

/// Reads "emulated", optionally followed by ":memory=MIB" and ":delay=MICROSECONDS".
std::optional<EmulationOptions> parse_emulated(const std::string& name) {
  const std::vector<std::string> parts = words_of(name, ':');
  if (parts.empty() || parts.front() != "emulated") return std::nullopt;
  EmulationOptions options;
  for (const std::string& part : std::span(parts).subspan(1)) {
    const std::size_t value_at = part.find('=') + 1;
    std::uint32_t value = 0;
    const auto [end, error] = std::from_chars(part.data() + value_at, part.data() + part.size(), value);
    if (error != std::errc{} || end != part.data() + part.size()) return std::nullopt;
    if (part.starts_with("memory=")) {
      options.memory_bytes = std::size_t{value} << 20U;
    } else if (part.starts_with("delay=")) {
      options.delay_seconds = 1e-6 * value;
    } else {
      return std::nullopt;
    }
  }
  return options;
}

}  // namespace

DeviceSet::DeviceSet(const std::string& names) {
  if (auto device = open_gpu()) gpu_ = std::make_unique<Accelerator>(std::move(device));
  const std::vector<std::string> wanted = words_of(names, ',');
  if (wanted.empty()) {
    host_permitted_ = true;
    accelerator_ = gpu_.get();
  }
  for (const std::string& name : wanted) {
    if (name == "host") {
      host_permitted_ = true;
      continue;
    }
    if (accelerator_ != nullptr)
      throw Error("GLINDA_DEVICES is '" + names + "', but may name only one accelerator");
    if (gpu_ && (name == "cuda" || name == gpu_->device->traits().name)) {
      accelerator_ = gpu_.get();
    } else if (const auto options = parse_emulated(name)) {
      emulated_ = std::make_unique<Accelerator>(make_emulated_device(*options));
      accelerator_ = emulated_.get();
    } else {
      throw Error(
          "GLINDA_DEVICES names '" + name + "'; valid devices are host, " +
          (gpu_ ? gpu_->device->traits().name + " and emulated" : "and emulated (this Kokkos has no CUDA)"));
    }
  }
}

}  // namespace glinda::detail

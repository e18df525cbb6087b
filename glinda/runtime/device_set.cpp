#include "glinda/runtime/device_set.hpp"

#include <algorithm>

#include "glinda/error.hpp"
#include "glinda/runtime/kokkos_glue.hpp"
#include "glinda/runtime/text.hpp"

namespace glinda::detail {
namespace {

/// Reads "emulated", optionally followed by ":memory=MIB", ":delay=MICROSECONDS" and ":slowdown=TIMES".
std::optional<EmulationOptions> parse_emulated(const std::string& name) {
  const std::vector<std::string> parts = words_of(name, ':');
  if (parts.empty() || parts.front() != "emulated") return std::nullopt;
  EmulationOptions options;
  for (const std::string& part : std::span(parts).subspan(1)) {
    const std::optional<std::uint32_t> number = number_in<std::uint32_t>(part.substr(part.find('=') + 1));
    if (!number) return std::nullopt;
    const std::uint32_t value = *number;
    if (part.starts_with("memory=")) {
      options.memory_bytes = std::size_t{value} << 20U;
    } else if (part.starts_with("delay=")) {
      options.delay_seconds = 1e-6 * value;
    } else if (part.starts_with("slowdown=") && value >= 1) {
      options.slowdown = value;
    } else {
      return std::nullopt;
    }
  }
  return options;
}

struct DeviceName {
  /// -1 for an emulated device.
  int ordinal = -1;
  EmulationOptions emulation;
};

std::string gpu_name(int ordinal) { return "cuda:" + std::to_string(ordinal); }

[[noreturn]] void refuse_device(const std::string& name, const std::vector<int>& gpus) {
  std::string valid = "host";
  for (const int ordinal : gpus) valid.append(", ").append(gpu_name(ordinal));
  throw Error("GLINDA_DEVICES names '" + name + "'; valid devices are " + valid +
              (gpus.empty() ? "" : ", cuda:all") +
              " and emulated[:memory=MIB][:delay=MICROSECONDS][:slowdown=TIMES]" +
              (gpus.empty() ? " (this Kokkos has no CUDA)" : ""));
}

std::vector<DeviceName> parse_accelerators(const std::vector<std::string>& names, std::vector<int> gpus) {
  std::vector<DeviceName> wanted;
  const std::string own_gpu = gpus.empty() ? "" : gpu_name(gpus.front());
  std::ranges::sort(gpus);  // So that processes on different GPUs deal from the same list.
  std::vector<int> left = gpus;
  int emulated = 0;
  for (const std::string& name : names) {
    const auto is_named = [&](int ordinal) {
      return name == "cuda:all" || gpu_name(ordinal) == (name == "cuda" ? own_gpu : name);
    };
    if (std::ranges::any_of(gpus, is_named)) {
      for (const int ordinal : left) {
        if (is_named(ordinal)) wanted.push_back({ordinal});
      }
      std::erase_if(left, is_named);
    } else if (auto options = parse_emulated(name)) {
      if (++emulated > 1) options->name.append("-").append(std::to_string(emulated));
      wanted.push_back({-1, *options});
    } else if (name != "host") {
      refuse_device(name, gpus);
    }
  }
  return wanted;
}

}  // namespace

DeviceSet::DeviceSet(const std::string& names, const std::optional<NodeShare>& share) {
  const std::vector<int> gpus = usable_gpus();
  std::vector<std::string> words = words_of(names, ',');
  if (words.empty()) words = {"host", gpus.empty() ? "host" : share ? "cuda:all" : "cuda"};
  host_permitted_ = std::ranges::count(words, "host") > 0;
  const std::vector<DeviceName> wanted = parse_accelerators(words, gpus);
  if (wanted.size() > max_accelerators) {
    throw Error("GLINDA_DEVICES names " + std::to_string(wanted.size()) + " accelerators; the limit is " +
                std::to_string(max_accelerators));
  }
  if (!gpus.empty()) gpu_ = keep(open_gpu(gpus.front()));
  // With more processes than accelerators, several share one.
  const std::size_t hands = std::min<std::size_t>(share ? share->ranks : 1, wanted.size());
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (share && i % hands != share->rank % hands) continue;
    const int ordinal = wanted[i].ordinal;
    accelerators_.push_back(ordinal < 0               ? keep(make_emulated_device(wanted[i].emulation))
                            : ordinal == gpus.front() ? gpu_
                                                      : keep(open_gpu(ordinal)));
  }
}

Accelerator* DeviceSet::keep(std::unique_ptr<Device> device) {
  return opened_.emplace_back(std::make_unique<Accelerator>(std::move(device))).get();
}

Accelerator& DeviceSet::lane(std::size_t accelerator, std::size_t number) {
  Accelerator& first = *accelerators_[accelerator];
  Accelerator*& lane = lanes_.at(accelerator).at(number);
  if (lane == nullptr) lane = number == 0 ? &first : keep(first.device->open_queue());
  return *lane;
}

bool DeviceSet::has_only_gpus() const {
  const auto is_emulated = [](const Accelerator* one) { return one->device->traits().model == "emulated"; };
  return !accelerators_.empty() && std::ranges::none_of(accelerators_, is_emulated);
}

void DeviceSet::drop_unused_copies() {
  std::vector<Residents*> all;
  for (const auto& accelerator : opened_) {
    for (Residents* residents : {&accelerator->resident_copies, &accelerator->resident_fetched}) {
      if (!residents->empty()) all.push_back(residents);
    }
  }
  Residents::drop_unused(all);
}

void DeviceSet::drain() noexcept {
  for (const auto& accelerator : opened_) accelerator->drain();
}

std::string models_of(const std::vector<Accelerator*>& accelerators) {
  std::string models;
  for (const Accelerator* one : accelerators)
    models += (models.empty() ? "" : " + ") + one->device->traits().model;
  return models;
}

}  // namespace glinda::detail

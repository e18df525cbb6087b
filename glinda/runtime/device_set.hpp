#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "glinda/runtime/call_data.hpp"
#include "glinda/runtime/device_memory.hpp"
#include "glinda/runtime/node_share.hpp"

namespace glinda::detail {

/// The devices that GLINDA_DEVICES permits, and what calls that use them share.
class DeviceSet {
 public:
  static constexpr std::size_t max_accelerators = 16;
  static constexpr std::size_t lanes = 4;

  /// Throws Error, listing the valid names, if `names` has another. Processes that share a node divide the
  /// accelerators that `names` lists, or else all of its GPUs.
  DeviceSet(const std::string& names, const std::optional<NodeShare>& share);

  bool host_permitted() const { return host_permitted_; }
  /// Where anywhere() loops may run besides the host.
  const std::vector<Accelerator*>& accelerators() const { return accelerators_; }
  /// Kokkos's GPU, permitted or not, since Views may live on it; null in a build without one.
  Accelerator* gpu() const { return gpu_; }
  /// One of an accelerator's queues, which let a Pool run several tasks there at once. The first is its own.
  Accelerator& lane(std::size_t accelerator, std::size_t number);
  bool has_only_gpus() const;
  /// False if anywhere() loops simply run on the host, in place.
  bool moves_data() const { return !opened_.empty(); }

  /// Drops the copies of Views that only Glinda still holds. That frees the Views, which no kernel may do.
  void drop_unused_copies();
  /// Waits for all queues, whatever faults they report. A failed call may have left work in one.
  void drain() noexcept;

  /// Held for the length of a call that moves data, and guards all that follows it.
  std::mutex mutex;
  CallData data;

 private:
  Accelerator* keep(std::unique_ptr<Device> device);

  std::vector<std::unique_ptr<Accelerator>> opened_;
  std::vector<Accelerator*> accelerators_;
  std::array<std::array<Accelerator*, lanes>, max_accelerators> lanes_{};
  Accelerator* gpu_ = nullptr;
  bool host_permitted_ = false;
};

/// Such as "NVIDIA H100 + NVIDIA A30".
std::string models_of(const std::vector<Accelerator*>& accelerators);

}  // namespace glinda::detail

#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "glinda/runtime/call_data.hpp"
#include "glinda/runtime/device_memory.hpp"
#include "glinda/runtime/serial_queue.hpp"

namespace glinda::detail {

/// The devices that GLINDA_DEVICES permits, and what calls that use them share.
class DeviceSet {
 public:
  /// Throws Error, listing the valid names, if `names` has another.
  explicit DeviceSet(const std::string& names);

  bool host_permitted() const { return host_permitted_; }
  /// Where anywhere() loops may run besides the host; may be null.
  Accelerator* accelerator() const { return accelerator_; }
  /// Kokkos's GPU, permitted or not, since Views may live on it; null in a build without one.
  Accelerator* gpu() const { return gpu_.get(); }
  bool accelerator_is_gpu() const { return accelerator_ != nullptr && accelerator_ == gpu_.get(); }
  /// False if anywhere() loops simply run on the host, in place.
  bool moves_data() const { return accelerator_ != nullptr || gpu_ != nullptr; }

  /// Held for the length of a call that moves data, and guards all that follows it.
  std::mutex mutex;
  CallData data;
  /// Drives the accelerator while the calling thread is one of the host's workers.
  SerialQueue feeder;

 private:
  std::unique_ptr<Accelerator> gpu_;
  std::unique_ptr<Accelerator> emulated_;
  Accelerator* accelerator_ = nullptr;
  bool host_permitted_ = false;
};

}  // namespace glinda::detail

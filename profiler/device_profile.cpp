#include "profiler/device_profile.hpp"

#include <Eigen/Core>
#include <Eigen/LU>
#include <algorithm>

namespace glinda {
namespace {

/// One damped Gauss-Newton step on the logarithms, which keeps the three terms positive and errors relative.
DeviceProfile improve(DeviceProfile device, std::span<const KernelTiming> timings) {
  constexpr double damping = 0.05;
  constexpr double forgetting = 0.8;
  // Huber's threshold: a timing further off than this factor, such as a spike, pulls no harder.
  constexpr double outlier = 0.2;
  const double longest_seconds = std::ranges::max(timings, {}, &KernelTiming::seconds).seconds;

  Eigen::Matrix3d normal = Eigen::Matrix3d::Zero();
  Eigen::Vector3d pull = Eigen::Vector3d::Zero();
  double weights = 0;
  for (const KernelTiming& timing : timings) {
    const double predicted = device.kernel_seconds(timing.load);
    const Eigen::Vector3d shares =
        Eigen::Vector3d(device.launch_seconds, timing.load.work / device.throughput,
                        timing.load.longest * device.latency) /
        predicted;
    const double error = std::log(timing.seconds / predicted);
    // Long kernels make up a call's time, so they count for more.
    const double weight = timing.seconds / longest_seconds * outlier / std::max(outlier, std::abs(error));
    normal = forgetting * normal + weight * shares * shares.transpose();
    pull = forgetting * pull + weight * error * shares;
    weights = forgetting * weights + weight;
  }
  normal.diagonal().array() += damping * weights;
  const Eigen::Vector3d factors = (normal.inverse() * pull).cwiseMax(-3).cwiseMin(3).array().exp();
  device.launch_seconds = std::clamp(device.launch_seconds * factors[0], 1e-7, 1.0);
  device.throughput = std::clamp(device.throughput / factors[1], 1e-4, 1e6);
  device.latency = std::clamp(device.latency * factors[2], 1e-2, 1e4);
  return device;
}

}  // namespace

DeviceProfile fit(const DeviceProfile& prior, std::span<const KernelTiming> timings) {
  DeviceProfile device = prior;
  for (int step = 0; step < 8 && !timings.empty(); ++step) device = improve(device, timings);
  return device;
}

}  // namespace glinda

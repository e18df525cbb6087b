#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "glinda/runtime/archive.hpp"
#include "glinda/runtime/device_set.hpp"
#include "glinda/runtime/tuner.hpp"
#include "glinda/settings.hpp"

namespace glinda::detail {

/// A call, as far as it decides which tuner serves it.
struct TunerRequest {
  Site& site;
  std::string_view label;
  std::int64_t size = 0;
  int threads = 1;
  /// Asked for only if a tuner has to be made.
  FunctionRef<Choices()> choices;
  Role role;
};

/// A tuner that one call has to itself.
class Lease {
 public:
  Lease(Tuner& locked, std::string_view label) : tuner_(&locked) {
    // A tuner that is shared among labels has none of them.
    if (label.size() != locked.key().label.size()) own_name_ = label;
  }
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease() { tuner_->unlock(); }

  Tuner& operator*() const { return *tuner_; }
  Tuner* operator->() const { return tuner_; }
  /// What Kokkos Tools call the loop.
  const std::string& name() const { return own_name_.empty() ? tuner_->name() : own_name_; }

 private:
  Tuner* tuner_;
  std::string own_name_;
};

/// Glinda's state in a process: settings, devices and tuners. It starts with the first call, and ends with
/// Kokkos or when configure() replaces it.
class Runtime {
 public:
  /// Past this many loops and sizes, a new label shares the tuner of its functor's unlabelled calls.
  static constexpr std::size_t max_tuners = 8192;

  explicit Runtime(Settings settings);
  /// Stores what was learnt.
  ~Runtime();

  /// Throws Error, naming the loop, if Kokkos is not initialised.
  static Runtime& instance(std::string_view label = {});

  const Settings& settings() const { return settings_; }
  /// Differs after configure().
  std::uint64_t generation() const { return generation_; }
  DeviceSet& devices() { return devices_; }

  Lease lease(const TunerRequest& request);
  /// Hands a call's outcome to its tuner, and stores a record if one is due.
  void finish(Tuner& tuner, const Outcome& outcome);

  std::optional<Explanation> explain(std::string_view label);

 private:
  Tuner& find_or_make(const TunerRequest& request, LoopKey key);
  std::unique_ptr<Tuner> make_tuner(const TunerRequest& request, const LoopKey& key) const;
  /// The devices that the tuner may use besides the host.
  std::vector<Accelerator*> accelerators_of(const Tuner& tuner) const;
  void store(Tuner& tuner);

  Settings settings_;
  std::vector<std::string> pinned_names_;
  /// Tells a Site whether its tuner is one of this runtime's.
  std::uint64_t generation_;
  DeviceSet devices_;
  Archive archive_;
  std::mutex mutex_;
  std::unordered_map<LoopKey, std::unique_ptr<Tuner>, LoopKey::Hash> tuners_;
};

}  // namespace glinda::detail

#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "glinda/detail/pool_handle.hpp"

namespace glinda {

/// Work that gets better round by round.
struct Job {
  std::string name;
  double weight = 1;
  /// Qualities that are good enough to deliver, and good enough to stop. The second must be the better one,
  /// and so tells whether more is better or less.
  double first_target = 0;
  double second_target = 0;
  /// Submits one round's tasks to the pool.
  std::function<void()> round;
  /// Called when they have ended, and their results are in their Views.
  std::function<double()> quality;
  /// Optional. Called with 1 at the first target, and with 2 at the second.
  std::function<void(int target)> deliver;
  std::int64_t max_rounds = std::numeric_limits<std::int64_t>::max();
};

struct JobStatus {
  std::int64_t rounds = 0;
  double quality = std::numeric_limits<double>::quiet_NaN();
  /// 0, 1 or 2.
  int targets_reached = 0;
  /// From add() to the first target; 0 until then.
  double seconds_to_first_target = 0;
  /// How long the job's tasks have had a whole device.
  double served_seconds = 0;
  bool ended = false;
  /// Why the job ended early, if it failed.
  std::string failure;
};

/// Shares a pool's time among jobs, by weight. All of a job's functions run on the calling thread.
class Tenants {
 public:
  /// Past its first target, a job's weight is multiplied by `second_tier_share`, from 0.001 to 1.
  explicit Tenants(detail::PoolHandle& pool, double second_tier_share = 0.05);
  Tenants(const Tenants&) = delete;
  Tenants& operator=(const Tenants&) = delete;
  ~Tenants();

  /// Returns the job's number, counted from 0. Jobs may be added between steps, and from deliver().
  int add(Job job);
  /// Runs one round of each job whose turn it is. False if all jobs had ended.
  bool step();
  /// Steps until all jobs have ended. A failure ends only its own job, and the first is then thrown.
  void run();

  const JobStatus& status(int job) const;

 private:
  struct Tenant;

  double share_of(const Tenant& tenant) const;
  void start_round(Tenant& tenant);
  void end_round(Tenant& tenant, double total_share);

  detail::PoolHandle& pool_;
  double second_tier_share_;
  /// Where the jobs' clocks would stand if all were served exactly by their shares.
  double clock_ = 0;
  std::vector<std::unique_ptr<Tenant>> tenants_;
  std::vector<Tenant*> active_;
};

}  // namespace glinda

#include "glinda/tenants.hpp"

#include <algorithm>
#include <utility>

#include "glinda/error.hpp"
#include "glinda/runtime/pool/pool_state.hpp"
#include "glinda/runtime/scoped_value.hpp"
#include "partitioner/fair_shares.hpp"

namespace glinda {

struct Tenants::Tenant {
  Job job;
  JobStatus status;
  std::shared_ptr<detail::Account> account = std::make_shared<detail::Account>();
  double added_at = detail::now();
  double clock = 0;
  double round_seconds = 0;
  double first_quality = 0;
  bool failure_thrown = false;

  bool has_reached(double target) const {
    return job.second_target > job.first_target ? status.quality >= target : status.quality <= target;
  }

  /// What a job's functions throw ends that job alone.
  void guard(detail::FunctionRef<void()> call) {
    try {
      call();
    } catch (const std::exception& fault) {
      status.failure = fault.what();
      status.ended = true;
    }
  }
};

Tenants::Tenants(detail::PoolHandle& pool, double second_tier_share)
    : pool_(pool), second_tier_share_(second_tier_share) {
  if (!(second_tier_share >= 0.001 && second_tier_share <= 1))
    throw Error("the second tier's share must be from 0.001 to 1");
}

Tenants::~Tenants() = default;

int Tenants::add(Job job) {
  const auto require = [&](bool holds, const char* what) {
    if (!holds) throw Error("job '" + job.name + "' needs " + what);
  };
  require(job.weight >= 1e-6 && job.weight <= 1e6, "a weight from 1e-6 to 1e6");
  require(job.first_target < job.second_target || job.first_target > job.second_target,
          "a second target that is better than its first");
  require(job.round && job.quality, "a round and a quality function");
  require(job.max_rounds > 0, "a max_rounds of at least 1");
  auto tenant = std::make_unique<Tenant>();
  tenant->job = std::move(job);
  tenant->clock = clock_;  // It gets no credit for the time before it came.
  active_.push_back(tenants_.emplace_back(std::move(tenant)).get());
  return static_cast<int>(tenants_.size()) - 1;
}

const JobStatus& Tenants::status(int job) const {
  if (job < 0 || job >= std::ssize(tenants_)) throw Error("there is no job " + std::to_string(job));
  return tenants_[job]->status;
}

double Tenants::share_of(const Tenant& tenant) const {
  return tenant.job.weight * (tenant.status.targets_reached > 0 ? second_tier_share_ : 1);
}

void Tenants::start_round(Tenant& tenant) {
  const detail::ScopedValue account(pool_.state().account, tenant.account);
  tenant.guard(tenant.job.round);
}

void Tenants::end_round(Tenant& tenant, double total_share) {
  JobStatus& status = tenant.status;
  pool_.state().wait_for([&](const detail::TaskNode& node) { return node.account == tenant.account; });
  // A round is never free, or a job that submits nothing would keep its turn.
  tenant.round_seconds = std::max(tenant.account->served_seconds - status.served_seconds, 1e-6);
  status.served_seconds = tenant.account->served_seconds;
  tenant.clock += tenant.round_seconds / share_of(tenant);
  clock_ += tenant.round_seconds / total_share;
  const auto& failures = tenant.account->failures;
  for (const auto& failure : failures) failure->reported = true;
  if (status.ended) return;
  tenant.guard([&] {
    if (!failures.empty()) throw std::runtime_error(failures.front()->message());
    status.ended = ++status.rounds == tenant.job.max_rounds;
    status.quality = tenant.job.quality();
    if (status.rounds == 1) tenant.first_quality = status.quality;
    if (std::isnan(status.quality)) throw std::runtime_error("its quality is not a number");
    for (const int target : {1, 2}) {
      if (status.targets_reached >= target ||
          !tenant.has_reached(target == 1 ? tenant.job.first_target : tenant.job.second_target))
        continue;
      status.targets_reached = target;
      status.ended = status.ended || target == 2;
      if (target == 1) status.seconds_to_first_target = detail::now() - tenant.added_at;
      if (tenant.job.deliver) tenant.job.deliver(target);
    }
  });
}

bool Tenants::step() {
  if (active_.empty()) return false;
  std::vector<Claimant> claimants;
  claimants.reserve(active_.size());
  double total_share = 0;
  for (const Tenant* tenant : active_) {
    const JobStatus& status = tenant->status;
    const double rounds_left = status.targets_reached > 0
                                   ? 0
                                   : rounds_to_reach(tenant->job.first_target, tenant->first_quality,
                                                     status.quality, static_cast<double>(status.rounds));
    claimants.push_back({tenant->clock, tenant->round_seconds / share_of(*tenant), rounds_left});
    total_share += share_of(*tenant);
  }
  // Jobs that end while ahead or behind would otherwise let it drift away from all the others.
  const auto [least, most] = std::ranges::minmax(claimants, {}, &Claimant::clock);
  clock_ = std::clamp(clock_, least.clock, most.clock);
  const std::vector<std::size_t> turns = next_turns(claimants);
  for (const std::size_t turn : turns) start_round(*active_[turn]);
  for (const std::size_t turn : turns) end_round(*active_[turn], total_share);
  std::erase_if(active_, [](Tenant* tenant) {
    if (tenant->status.ended) tenant->job = {tenant->job.name};  // Frees what its functions hold.
    return tenant->status.ended;
  });
  return true;
}

void Tenants::run() {
  while (step()) {
  }
  for (const auto& tenant : tenants_) {
    if (!tenant->status.failure.empty() && !std::exchange(tenant->failure_thrown, true))
      throw Error("job '" + tenant->job.name + "' failed: " + tenant->status.failure);
  }
}

}  // namespace glinda

#include "glinda/runtime/call_data.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace glinda::detail {

class CallData::HostBinder final : public Binder {
 public:
  explicit HostBinder(const CallData& data) : data_(data) {}

  Binding bind(const Declaration& declaration) override {
    const Region& region = data_.regions_[data_.region_of(declaration)];
    return {region.host + (declaration.data - region.data)};
  }

 private:
  const CallData& data_;
};

void CallData::declare(Offload& offload, Accelerator* home) {
  offload_ = &offload;
  home_ = home;
  collector_.declarations.clear();
  offload_->declare_body(collector_);
  for (const Declaration& declaration : collector_.declarations) {
    const Range rows{offload_->first_index, offload_->first_index + offload_->elements};
    if (declaration.promise == Promise::by_row && (rows.begin < 0 || rows.end > declaration.extents[0])) {
      throw std::invalid_argument(describe(declaration) + " is by_row() and has " +
                                  std::to_string(declaration.extents[0]) + " rows, but the loop runs from " +
                                  std::to_string(rows.begin) + " to " + std::to_string(rows.end));
    }
  }
  join_overlaps(collector_.declarations);
  regions_.clear();
  for (const Declaration& declaration : collector_.declarations)
    static_cast<Declaration&>(regions_.emplace_back()) = declaration;
}

std::size_t CallData::region_of(const Declaration& declaration) const {
  return std::ranges::upper_bound(regions_, declaration.data, std::less{}, &Region::data) - regions_.begin() -
         1;
}

Traffic CallData::traffic(const Accelerator* accelerator) const {
  Traffic traffic;
  for (const Region& region : regions_) {
    const auto bytes = static_cast<double>(region.bytes);
    const bool written = region.access != Access::reads;
    const double both_ways = region.promise == Promise::unchanging ? 0 : written ? 2 * bytes : bytes;
    const bool at_home = lives_on(region, accelerator);
    (at_home ? traffic.host_only : traffic.device_only) += both_ways;
    if (!at_home) traffic.device_memory += bytes;
    if (region.promise == Promise::by_row) {
      (at_home ? traffic.per_host_element : traffic.per_device_element) +=
          both_ways / static_cast<double>(region.extents[0]);
    } else {
      (at_home ? traffic.split_serial : traffic.split_overlapped) += both_ways;
      if (written) traffic.split_serial += both_ways;  // The snapshot and the merge.
    }
  }
  return traffic;
}

bool CallData::moves_by_row() const {
  return std::ranges::any_of(regions_,
                             [](const Region& region) { return region.promise == Promise::by_row; });
}

bool CallData::allows_stealing() const {
  return std::ranges::none_of(regions_, [this](const Region& region) {
    return region.promise == Promise::by_row && in_place(region);
  });
}

bool CallData::lives_at_home() const {
  const Traffic bytes = traffic(home_);
  return bytes.host_only > bytes.device_only;
}

bool CallData::lay_out(Region& region) {
  region.host = region.data;
  region.resident = nullptr;
  return !has_copy(region) ||
         place_copy(region, home_->fetched, home_->resident_fetched, region.host, region.resident);
}

bool CallData::place(Parties parties) {
  parties_ = parties;
  const auto lay_out_all = [this] {
    return std::ranges::all_of(regions_, [this](Region& region) { return lay_out(region); });
  };
  if (std::ranges::none_of(regions_, [this](const Region& region) { return has_copy(region); }))
    return lay_out_all();
  if (!lay_out_in({&home_->fetched}, lay_out_all)) return false;
  HostBinder binder(*this);
  if (parties.host) offload_->bind_host(binder);
  return true;
}

void CallData::for_rows(const Region& region, std::span<const Range> positions,
                        FunctionRef<void(std::size_t offset, std::size_t bytes)> piece) const {
  for (const Range& range : positions) {
    const Range rows{offload_->first_index + range.begin,
                     offload_->first_index + std::min(range.end, offload_->elements)};
    if (rows.size() > 0) for_each_piece(region, rows, piece);
  }
}

void CallData::copy_with_home(const Region& region, std::span<const Range> away, bool to_host) const {
  const auto copy = [&](std::size_t offset, std::size_t bytes) {
    home_->device->copy((to_host ? region.host : region.data) + offset,
                        (to_host ? region.data : region.host) + offset, bytes);
  };
  if (region.promise == Promise::by_row && in_place(region)) {
    for_rows(region, away, copy);
  } else {
    copy(0, region.bytes);
  }
}

void CallData::fetch(std::span<const Range> away) {
  bool queued = false;
  for (Region& region : regions_) {
    if (!has_copy(region)) continue;
    if (region.access == Access::accumulates && in_place(region)) {
      std::memset(region.host, 0, region.bytes);
    } else if (region.resident == nullptr || !std::exchange(region.resident->filled, true)) {
      copy_with_home(region, away, true);
      queued = true;
    }
  }
  if (queued) home_->device->wait();
}

void CallData::store(std::span<const Range> away) {
  bool queued = false;
  for (const Region& region : regions_) {
    if (!has_copy(region) || region.access == Access::reads) continue;
    copy_with_home(region, away, false);
    queued = true;
  }
  if (queued) home_->device->wait();
}

void CallData::absorb(const std::byte* partials, std::int64_t count) {
  const std::lock_guard lock(absorbing_);
  offload_->absorb(partials, count);
}

}  // namespace glinda::detail

#pragma once

#include <mutex>
#include <span>
#include <vector>

#include "glinda/detail/offload.hpp"
#include "glinda/runtime/device_memory.hpp"
#include "glinda/runtime/regions.hpp"
#include "partitioner/machine.hpp"

namespace glinda::detail {

/// The declared data of one anywhere() call, and the host's side of it: the user's own View, or a copy of one
/// that lives on a GPU. Each accelerator's side is a DeviceData. The steps, in order:
///
///     declare, place, fetch     before anything runs
///     store                     after the accelerators' results have been merged
///
/// A wrong declaration is thrown as std::invalid_argument. The buffers are kept from call to call.
class CallData {
 public:
  struct Region : Declaration {
    std::byte* host = nullptr;
    Residents::Copy* resident = nullptr;
  };

  /// Who runs elements.
  struct Parties {
    bool host = true;
    bool home = false;
    int count = 1;
  };

  /// `home` owns the memory that the host cannot reach, and may be null.
  void declare(Offload& offload, Accelerator* home);

  Traffic traffic(const Accelerator* accelerator) const;
  bool moves_by_row() const;
  bool lives_at_home() const;

  /// Finds room for the host's copies, and points the host's handles at them. False if there is none.
  bool place(Parties parties);
  /// False if it must be known which rows leave home, so that no work can change sides.
  bool allows_stealing() const;
  /// `away` are the positions that the home does not run. They matter only if stealing is not allowed.
  void fetch(std::span<const Range> away);
  void store(std::span<const Range> away);

  // For the accelerators' sides.
  const std::vector<Region>& regions() const { return regions_; }
  const Offload& offload() const { return *offload_; }
  bool is_shared() const { return parties_.count > 1; }
  bool lives_on(const Region& region, const Accelerator* accelerator) const {
    return !region.host_accessible && accelerator != nullptr && accelerator == home_;
  }
  std::size_t region_of(const Declaration& declaration) const;
  void for_rows(const Region& region, std::span<const Range> positions,
                FunctionRef<void(std::size_t offset, std::size_t bytes)> piece) const;
  /// Offload::absorb, from any feeder.
  void absorb(const std::byte* partials, std::int64_t count);

 private:
  class HostBinder;

  /// The home works on the user's own View.
  bool in_place(const Region& region) const { return parties_.home && !region.host_accessible; }
  bool has_copy(const Region& region) const {
    return !region.host_accessible && (is_shared() || !parties_.home);
  }
  bool lay_out(Region& region);
  void copy_with_home(const Region& region, std::span<const Range> away, bool to_host) const;

  Offload* offload_ = nullptr;
  Accelerator* home_ = nullptr;
  Collector collector_;
  std::vector<Region> regions_;
  Parties parties_;
  std::mutex absorbing_;
};

}  // namespace glinda::detail

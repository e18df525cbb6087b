#pragma once

#include <span>
#include <vector>

#include "glinda/runtime/call_data.hpp"

namespace glinda::detail {

/// One accelerator's side of a call's data. As a binder, it aims handles there. The steps, in order:
///
///     place, snapshot                                          before anything runs
///     upload, {upload_rows, kernel, download_rows}, download   while the other devices run
///     merge                                                    after all have ended
class DeviceData final : public Binder {
 public:
  /// Memory for the executor's own use in kernels, with a pinned twin.
  struct Scratch {
    std::byte* device = nullptr;
    std::byte* pinned = nullptr;
  };

  DeviceData(const CallData& data, Accelerator& accelerator) : data_(data), accelerator_(accelerator) {}

  Binding bind(const Declaration& declaration) override;

  /// Finds room for every copy. False if there is none.
  bool place(std::size_t scratch_bytes);
  Scratch scratch() const { return scratch_; }
  /// Where the emulated device says which element it is running; null on a GPU.
  std::int64_t* running_element() { return accelerator_.device->is_emulated() ? &running_element_ : nullptr; }

  void snapshot();
  void upload();
  void upload_rows(std::span<const Range> positions);
  void download_rows(std::span<const Range> positions);
  void download();
  void merge();

  /// The bytes queued for the accelerator or from it.
  std::size_t moved_bytes() const { return moved_bytes_; }

 private:
  using Region = CallData::Region;

  struct Side {
    const Region& region;
    std::byte* device = nullptr;
    /// Pinned: the values on their way to the accelerator, and those on their way back.
    std::byte* before = nullptr;
    std::byte* after = nullptr;
    Residents::Copy* resident = nullptr;
    RowCheck check;
  };

  bool has_copy(const Region& region) const { return !data_.lives_on(region, &accelerator_); }
  /// All of the region comes back from the accelerator.
  bool returns_whole(const Region& region) const;
  /// Several devices may write any cell, so their changes are found by comparison with a snapshot.
  bool is_compared(const Region& region) const;

  bool lay_out(Side& side);
  void send(const Side& side, std::size_t offset, std::size_t bytes);

  const CallData& data_;
  Accelerator& accelerator_;
  std::vector<Side> sides_;
  Scratch scratch_;
  std::int64_t running_element_ = 0;
  std::size_t moved_bytes_ = 0;
};

}  // namespace glinda::detail

#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "glinda/runtime/pool/courier.hpp"
#include "glinda/runtime/pool/places.hpp"

namespace glinda::detail {

/// Keeps the tasks' data where it was last used, and knows for every byte which copies are current.
/// Views that overlap form one block, which has at most one copy in each place.
class Residency {
 public:
  explicit Residency(const Places& places);

  // While no task runs.
  bool empty() const { return blocks_.empty(); }
  void enrol(const TaskNode& node);
  /// Lets the user read and change every View that no pending task stops them from using.
  void settle(std::span<const TaskNode> nodes);
  void bring_all_home();
  /// With no task pending, gives up the blocks that no task has used since the last trim.
  void trim();

  // From any thread. Places::all() stands for the Views themselves.
  double transfer_seconds(const TaskNode& node, Place place);
  /// Makes the task's data current in the place, and keeps it there until release(), which is due even if
  /// this fails. False if there is no room.
  bool acquire(const TaskNode& node, Place place);
  void release(const TaskNode& node, Place place) { count_users(node, place, -1); }
  /// Where the place has an address of a View that has been acquired there.
  std::byte* translate(std::byte* address, Place place);

 private:
  /// One bit for each place's copy, and that of Places::all() for the View itself.
  using Sites = std::uint32_t;

  struct State {
    /// 0 stands for the View alone.
    Sites current = 0;
    /// How a pending task will use every byte, which stops the user from doing likewise.
    bool will_be_read = false;
    bool will_be_written = false;

    bool will_be_used() const { return will_be_read || will_be_written; }
  };

  struct Copy {
    Buffer buffer;
    std::atomic<int> users = 0;
  };

  struct Block {
    Bytes bytes;
    bool host_accessible = true;
    bool used = true;
    HeldView view;
    IntervalMap<State> states;
    std::vector<Copy> copies;
    /// Held while its data moves, or a copy is made or given up.
    std::mutex moving;
  };

  Block& block_of(std::byte* address);
  /// The place itself, or Places::all() if it works on the View.
  Place site_of(const Block& block, Place place) const;
  Place site_for(const Extent& extent, Place place);
  Courier& courier_between(Place from, Place to) const;

  Sites current(const State& state) const { return state.current != 0 ? state.current : 1U << view_site_; }
  std::byte* address_at(const Block& block, Place site, std::byte* address) const;
  /// The parts of `bytes` that are stale at the site, each with a site that has them.
  std::vector<std::pair<Bytes, Place>> missing(Block& block, Bytes bytes, Place site);
  void bring(Block& block, Bytes bytes, Place site);
  bool make_room(Block& block, Place site);
  void give_up(Block& block, Place site);
  void give_up(Block& block);
  void drop_unused();
  void count_users(const TaskNode& node, Place place, int change);

  const Places& places_;
  Place view_site_;
  /// For each place. The host's is the GPU's, whose Views the host needs copies of.
  std::vector<std::shared_ptr<Courier>> couriers_;
  /// By their ends.
  std::map<std::byte*, Block> blocks_;
  /// Guards the blocks' states, and is never held during a transfer.
  std::mutex mutex_;
};

}  // namespace glinda::detail

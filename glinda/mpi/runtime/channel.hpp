#pragma once

#include <mpi.h>

#include <memory>
#include <string>
#include <string_view>

#include "glinda/detail/function_ref.hpp"

namespace glinda::detail {

/// A private copy of a communicator, on which the ranks agree whether each step went well.
///
/// Every use of the communicator starts with such an agreement, and closing the channel takes part in one. So
/// a rank that fails, makes another call or leaves always meets the others there, and none waits for ever.
class Channel {
 public:
  /// What a step tells the other ranks.
  struct Note {
    /// Ranks whose details differ have made different calls.
    std::string details;
    double seconds = 0;
  };

  /// The range of all ranks' notes' seconds, the same to the bit on each.
  struct Times {
    double least = 0;
    double most = 0;
  };

  explicit Channel(MPI_Comm communicator);
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  /// Does not wait for the other ranks, and may come after MPI_Finalize.
  ~Channel();

  /// Errors on it are fatal, so calls' return codes need no checks.
  MPI_Comm communicator() const;
  int rank() const { return rank_; }
  int ranks() const { return ranks_; }

  /// Runs `step`. If it throws on any rank, or if they differ in `call` or details, throws RankError on all.
  Times agree(std::string_view call, FunctionRef<void(Note&)> step);

  /// As RankGroup::join().
  void reduce(void* value, std::size_t bytes, FunctionRef<void(const void*, void*)> join) const;

  struct Link;

 private:
  std::shared_ptr<Link> link_;
  int rank_ = 0;
  int ranks_ = 1;
  int failed_agreements_ = 0;
};

/// So many bytes as one MPI datatype.
class BlockType {
 public:
  explicit BlockType(std::size_t bytes);
  BlockType(const BlockType&) = delete;
  BlockType& operator=(const BlockType&) = delete;
  ~BlockType() { MPI_Type_free(&type_); }

  MPI_Datatype get() const { return type_; }

 private:
  MPI_Datatype type_ = MPI_DATATYPE_NULL;
};

}  // namespace glinda::detail

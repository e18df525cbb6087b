#pragma once

#include <string>

#include "glinda/error.hpp"

namespace glinda::mpi {

/// Thrown on all ranks of a Distribution when a call has failed on any.
class RankError : public Error {
 public:
  RankError(int rank, const std::string& cause)
      : Error(rank < 0 ? cause : "on rank " + std::to_string(rank) + ": " + cause), rank_(rank) {}

  /// The lowest rank that failed, or -1 if the ranks made different calls.
  int rank() const { return rank_; }

 private:
  int rank_;
};

}  // namespace glinda::mpi

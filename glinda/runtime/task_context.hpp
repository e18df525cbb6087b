#pragma once

#include "glinda/detail/loop.hpp"

namespace glinda::detail {

/// Makes a Pool's task look like a call from inside a kernel, and hands its loop to the pool. Only such calls
/// look for a context, so ordinary ones pay nothing.
struct TaskContext {
  int threads = 1;
  /// If not set, the loop runs on this thread as it is.
  FunctionRef<void(const Loop&)> run_loop;

  void enter(FunctionRef<void()> call) const;

  /// The context of the call that this thread is making, if any. It serves one loop, and not those inside it.
  static const TaskContext* take();
};

}  // namespace glinda::detail

#pragma once

#include <optional>

#include "glinda/detail/kokkos_compat.hpp"
#include "glinda/detail/task.hpp"

namespace glinda::detail {

struct NoValue {};

/// `Call::run(label, part, body, value)` is the loop.
template <class Call, class Part, class Body, class Value>
class LoopTask final : public Task {
 public:
  LoopTask(const Part& part, const Body& body) { closure_.emplace(part, body); }

  void declare(Binder& binder) const override {
    const UncountedCopies scope;
    binder.copy(closure_->body);
    if constexpr (Part::has_hint) binder.copy(closure_->part.hint);
  }
  void run() override { Call::run(label, closure_->part, closure_->body, value); }
  void release() override { closure_.reset(); }

  Value value{};

 private:
  struct Closure {
    Closure(const Part& its_part, const Body& its_body) : part(its_part), body(its_body) {}

    Part part;
    Body body;
  };

  std::optional<Closure> closure_;
};

}  // namespace glinda::detail

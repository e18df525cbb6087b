#pragma once

#include "glinda/detail/offload.hpp"
#include "glinda/runtime/pool/residency.hpp"

namespace glinda::detail {

/// Shows another binder a task's handles as if their Views were the pool's copies in one place.
class Relocator final : public Binder {
 public:
  /// Without `next`, the handles are aimed at the copies.
  Relocator(Residency& residency, Place place, Binder* next)
      : residency_(residency), place_(place), next_(next) {}

  Binding bind(const Declaration& declaration) override {
    Declaration moved = declaration;
    if (!Extent::of(declaration).constant) {
      moved.data = residency_.translate(declaration.data, place_);
      moved.host_accessible = place_ == host_place;
    }
    return next_ != nullptr ? next_->bind(moved) : Binding{moved.data};
  }

 private:
  Residency& residency_;
  Place place_;
  Binder* next_;
};

/// A task whose data seems to live on the accelerator that runs it, so that the executor moves none.
class Relocated final : public Offload {
 public:
  Relocated(Offload& original, Residency& residency, Place place)
      : Offload(original), original_(original), residency_(residency), place_(place) {}

  void declare_body(Binder& binder) const override {
    Relocator relocator(residency_, place_, &binder);
    original_.declare_body(relocator);
  }
  void launch(const DeviceLaunch& launch, Binder& binder) const override {
    Relocator relocator(residency_, place_, &binder);
    original_.launch(launch, relocator);
  }
  void absorb(const std::byte* partials, std::int64_t count) const override {
    original_.absorb(partials, count);
  }
  void wait_for_earlier_work() const override { original_.wait_for_earlier_work(); }
  void declare_hint(Binder& binder) const override { original_.declare_hint(binder); }
  void bind_host(Binder& binder) override { original_.bind_host(binder); }

 private:
  Offload& original_;
  Residency& residency_;
  Place place_;
};

}  // namespace glinda::detail

#pragma once

// What the runtime does for loops with several implementations, whatever their types.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "glinda/detail/declaration.hpp"
#include "glinda/detail/loop.hpp"

namespace glinda::detail {

enum class VariantKind { each, ranges, on_host, on_gpu };

struct VariantName {
  VariantKind kind;
  std::string_view name;
};

/// The forms of a loop's implementations. With `by_class`, these include every pair of one for cheap elements
/// and another for costly ones.
class VariantForms {
 public:
  /// Which implementations a form uses.
  struct Pick {
    int cheap = 0;
    int costly = 0;
  };

  /// Throws Error if a name is empty, repeats, or has a blank or a comma.
  VariantForms(std::span<const VariantName> variants, bool by_class);
  VariantForms(const VariantForms&) = delete;
  VariantForms& operator=(const VariantForms&) = delete;

  std::span<const Form> host_forms() const { return host_forms_; }
  /// Those that only a real GPU can run come last.
  std::span<const Form> device_forms(bool on_gpu) const {
    return std::span(device_forms_).first(on_gpu ? device_forms_.size() : emulated_);
  }
  Pick host_pick(int form) const { return host_picks_[form]; }
  Pick device_pick(const Form& form) const;

 private:
  std::vector<std::string> names_;
  std::vector<Form> host_forms_;
  std::vector<Form> device_forms_;
  std::vector<Pick> host_picks_;
  std::vector<Pick> device_picks_;
  std::size_t emulated_ = 0;
};

/// The cost hint above which an element is costly, from a sample: half of the mean weighted by cost.
float costly_above(std::int64_t size, FunctionRef<float(std::int64_t)> cost);

/// One implementation, as the offline check sees it.
struct CheckedVariant {
  VariantName variant;
  /// Copies the implementation under the binder, and runs the copy on the host if told to.
  FunctionRef<void(Binder&, bool run)> bind;
};

std::vector<std::string> check_variants(std::span<const CheckedVariant> variants, double tolerance);

}  // namespace glinda::detail

#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "glinda/detail/loop.hpp"
#include "partitioner/variant.hpp"
#include "tuning-db/record.hpp"

namespace glinda::detail {

/// The variants that one loop is permitted: every combination of its modes and forms.
class Choices {
 public:
  /// The first mode and forms are where tuning starts. The forms must live as long as the program.
  Choices(std::vector<Mode> modes, std::span<const Form> forms, std::span<const Form> device_forms);

  /// Keeps only the modes, forms and device forms named in GLINDA_VARIANT, of each kind that it names.
  void pin(std::span<const std::string> names);

  bool permits(Mode mode) const;
  bool stays_on_gpu() const { return forms_.empty(); }
  bool is_offloadable() const { return !forms_.empty() && !device_forms_.empty(); }
  Variant first() const { return in_mode({}, modes_.front()); }
  /// `variant` in another mode. Of a side that does not run, the form is always the first.
  Variant in_mode(Variant variant, Mode mode) const;
  /// The nearest to `variant` that needs no accelerator, permitted or not.
  Variant on_host(Variant variant) const;
  /// `variant`, and those that differ from it in one respect.
  std::vector<Variant> around(Variant variant) const;
  std::vector<Variant> all() const;
  /// The variant that does what plain Kokkos would.
  Variant baseline() const;

  const Form& form(Variant variant) const { return forms_[variant.form]; }
  const Form& device_form(Variant variant) const { return device_forms_[variant.device_form]; }
  bool has_several_forms() const { return form_indices_.size() > 1; }
  /// Both sides of a call must see the elements in one order. 0 if that is index order.
  int window(Variant variant) const;

  db::NamedVariant named(Variant variant) const;
  /// Nothing if the variant is not permitted, whatever a stored record says.
  std::optional<Variant> find(const db::NamedVariant& wanted) const;

 private:
  /// Whether the mode can run a form on the host, or on the accelerator.
  bool suits(Mode mode, std::uint8_t form) const;
  bool suits_device(Mode mode, std::uint8_t device_form) const;
  void drop_impossible_modes();

  std::vector<Mode> modes_;
  std::span<const Form> forms_;
  std::span<const Form> device_forms_;
  /// The forms that are permitted; {0} for a side that has none.
  std::vector<std::uint8_t> form_indices_;
  std::vector<std::uint8_t> device_form_indices_;
};

}  // namespace glinda::detail

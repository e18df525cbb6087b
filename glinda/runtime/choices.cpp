#include "glinda/runtime/choices.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace glinda::detail {
namespace {

std::vector<std::uint8_t> indices_of(std::span<const Form> forms) {
  std::vector<std::uint8_t> indices(std::max<std::size_t>(forms.size(), 1));
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

template <class Value>
bool contains(const std::vector<Value>& values, Value value) {
  return std::ranges::find(values, value) != values.end();
}

template <class Value, class NameOf>
void keep_named(std::vector<Value>& values, std::span<const std::string> names, const NameOf& name_of) {
  const auto unnamed = [&](Value value) { return std::ranges::find(names, name_of(value)) == names.end(); };
  if (!std::ranges::all_of(values, unnamed)) std::erase_if(values, unnamed);
}

}  // namespace

Choices::Choices(std::vector<Mode> modes, std::span<const Form> forms, std::span<const Form> device_forms)
    : modes_(std::move(modes)),
      forms_(forms),
      device_forms_(device_forms),
      form_indices_(indices_of(forms)),
      device_form_indices_(indices_of(device_forms)) {}

void Choices::pin(std::span<const std::string> names) {
  keep_named(modes_, names, [](Mode mode) { return name(mode); });
  if (!forms_.empty()) keep_named(form_indices_, names, [this](std::uint8_t i) { return forms_[i].name; });
  if (!device_forms_.empty()) {
    keep_named(device_form_indices_, names, [this](std::uint8_t i) { return device_forms_[i].name; });
  }
}

bool Choices::permits(Mode mode) const { return contains(modes_, mode); }

Variant Choices::in_mode(Variant variant, Mode mode) const {
  const bool keeps_form = uses_host(mode) && contains(form_indices_, variant.form);
  const bool keeps_device_form = uses_device(mode) && contains(device_form_indices_, variant.device_form);
  return {mode, keeps_form ? variant.form : form_indices_.front(),
          keeps_device_form ? variant.device_form : device_form_indices_.front()};
}

std::vector<Variant> Choices::around(Variant variant) const {
  std::vector<Variant> variants{variant};
  const auto add = [&](Variant other, Mode mode) {
    if (!contains(variants, in_mode(other, mode))) variants.push_back(in_mode(other, mode));
  };
  for (const std::uint8_t form : form_indices_) {
    if (forms_.empty() || !forms_[form].offline) add({variant.mode, form, variant.device_form}, variant.mode);
  }
  for (const Mode mode : modes_) add(variant, mode);
  for (const std::uint8_t form : device_form_indices_) add({variant.mode, variant.form, form}, variant.mode);
  return variants;
}

int Choices::window(Variant variant) const {
  return std::max(uses_host(variant.mode) ? form(variant).window : 0,
                  uses_device(variant.mode) ? device_form(variant).window : 0);
}

db::NamedVariant Choices::named(Variant variant) const {
  return {variant.mode, uses_host(variant.mode) ? form(variant).name : "",
          uses_device(variant.mode) ? device_form(variant).name : ""};
}

std::vector<Variant> Choices::all() const {
  std::vector<Variant> variants;
  for (const Mode mode : modes_) {
    for (const std::uint8_t form : form_indices_) {
      for (const std::uint8_t device_form : device_form_indices_) {
        const Variant variant = in_mode({mode, form, device_form}, mode);
        if (!contains(variants, variant)) variants.push_back(variant);
      }
    }
  }
  return variants;
}

Variant Choices::baseline() const {
  const auto plain = static_cast<std::uint8_t>(std::ranges::find_if(forms_, &Form::plain) - forms_.begin());
  for (const Mode mode : {Mode::blocks, Mode::one_thread}) {
    if (permits(mode)) return in_mode({mode, plain}, mode);
  }
  return first();
}

std::optional<Variant> Choices::find(const db::NamedVariant& wanted) const {
  for (const Variant variant : all()) {
    if (named(variant) == wanted) return variant;
  }
  return std::nullopt;
}

}  // namespace glinda::detail

#include "glinda/runtime/choices.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>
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
      device_form_indices_(indices_of(device_forms)) {
  drop_impossible_modes();
}

bool Choices::suits(Mode mode, std::uint8_t form) const {
  return !uses_host(mode) || (forms_[form].own_threads == (mode == Mode::kokkos) &&
                              !(forms_[form].unsplittable && mode == Mode::split));
}

bool Choices::suits_device(Mode mode, std::uint8_t device_form) const {
  return !uses_device(mode) ||
         (!device_forms_.empty() && !(device_forms_[device_form].unsplittable && mode == Mode::split));
}

void Choices::drop_impossible_modes() {
  std::erase_if(modes_, [this](Mode mode) {
    return std::ranges::none_of(form_indices_, [&](std::uint8_t form) { return suits(mode, form); }) ||
           std::ranges::none_of(device_form_indices_,
                                [&](std::uint8_t form) { return suits_device(mode, form); });
  });
  if (modes_.empty())
    throw std::invalid_argument(
        "none of its variants can run as GLINDA_DEVICES, GLINDA_SPLIT and GLINDA_VARIANT ask");
}

void Choices::pin(std::span<const std::string> names) {
  if (!forms_.empty()) keep_named(form_indices_, names, [this](std::uint8_t i) { return forms_[i].name; });
  if (!device_forms_.empty()) {
    keep_named(device_form_indices_, names, [this](std::uint8_t i) { return device_forms_[i].name; });
  }
  drop_impossible_modes();
  keep_named(modes_, names, [](Mode mode) { return name(mode); });
}

bool Choices::permits(Mode mode) const { return contains(modes_, mode); }

Variant Choices::in_mode(Variant variant, Mode mode) const {
  const auto pick = [](std::uint8_t wanted, const std::vector<std::uint8_t>& permitted, bool runs,
                       const auto& suitable) {
    if (runs && contains(permitted, wanted) && suitable(wanted)) return wanted;
    const auto first = std::ranges::find_if(permitted, suitable);
    return first == permitted.end() ? permitted.front() : *first;
  };
  return {mode,
          pick(variant.form, form_indices_, uses_host(mode),
               [&](std::uint8_t form) { return suits(mode, form); }),
          pick(variant.device_form, device_form_indices_, uses_device(mode),
               [&](std::uint8_t form) { return suits_device(mode, form); })};
}

Variant Choices::on_host(Variant variant) const {
  const bool can_balance =
      std::ranges::any_of(form_indices_, [this](std::uint8_t form) { return suits(Mode::balanced, form); });
  return in_mode(variant, can_balance ? Mode::balanced : Mode::kokkos);
}

std::vector<Variant> Choices::around(Variant variant) const {
  std::vector<Variant> variants{variant};
  const auto add = [&](Variant other, Mode mode) {
    if (!contains(variants, in_mode(other, mode))) variants.push_back(in_mode(other, mode));
  };
  for (const std::uint8_t form : form_indices_) {
    if (!uses_host(variant.mode) || forms_[form].offline) continue;
    const auto other_mode =
        std::ranges::find_if(modes_, [&](Mode mode) { return uses_host(mode) && suits(mode, form); });
    if (other_mode != modes_.end())
      add({variant.mode, form, variant.device_form}, suits(variant.mode, form) ? variant.mode : *other_mode);
  }
  for (const Mode mode : modes_) add(variant, mode);
  for (const std::uint8_t form : device_form_indices_) {
    if (!uses_device(variant.mode)) break;
    add({variant.mode, variant.form, form},
        suits_device(variant.mode, form) || !permits(Mode::device) ? variant.mode : Mode::device);
  }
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

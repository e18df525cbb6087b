#include <algorithm>

#include "glinda/detail/variant_list.hpp"
#include "glinda/error.hpp"

namespace glinda::detail {

VariantForms::VariantForms(std::span<const VariantName> variants, bool by_class) {
  const int count = static_cast<int>(variants.size());
  names_.reserve(2 * variants.size() * variants.size());  // Forms point into these.
  const auto form_of = [&](Pick pick) {
    std::string& name = names_.emplace_back("@").append(variants[pick.cheap].name);
    if (pick.costly != pick.cheap) name.append("/").append(variants[pick.costly].name);
    const VariantKind kind = variants[pick.cheap].kind;
    return Form{.name = name.c_str(),
                .block = 128,
                .unsplittable = kind == VariantKind::on_gpu,
                .own_threads = kind == VariantKind::on_host};
  };
  const auto add = [&](Pick pick) {
    const VariantKind kind = std::max(variants[pick.cheap].kind, variants[pick.costly].kind);
    if (kind == VariantKind::on_gpu || (kind == VariantKind::on_host && pick.cheap != pick.costly)) return;
    host_forms_.push_back(form_of(pick));
    host_picks_.push_back(pick);
    if (kind != VariantKind::each) return;
    device_forms_.push_back(host_forms_.back());
    device_picks_.push_back(pick);
  };
  for (int i = 0; i < count; ++i) {
    const std::string_view name = variants[i].name;
    if (name.empty() || name.find_first_of(" ,/") != std::string_view::npos ||
        std::ranges::count(variants, name, &VariantName::name) > 1) {
      throw Error("the variant name '" + std::string(name) +
                  "' is empty, repeats, or has a blank, comma or slash");
    }
    add({i, i});
  }
  for (int pair = 0; by_class && pair < count * count; ++pair) {
    if (pair / count != pair % count) add({pair / count, pair % count});
  }
  emulated_ = device_forms_.size();
  for (int i = 0; i < count; ++i) {
    if (variants[i].kind != VariantKind::on_gpu) continue;
    device_forms_.push_back(form_of({i, i}));
    device_picks_.push_back({i, i});
  }
}

VariantForms::Pick VariantForms::device_pick(const Form& form) const {
  return device_picks_[std::ranges::find(device_forms_, form.name, &Form::name) - device_forms_.begin()];
}

float costly_above(std::int64_t size, FunctionRef<float(std::int64_t)> cost) {
  const std::int64_t samples = std::min<std::int64_t>(size, 61);
  double sum = 0;
  double squares = 0;
  for (std::int64_t sample = 0; sample < samples; ++sample) {
    const double one = std::max(0.0F, cost(std::min(size - 1, (size / samples + 1) * sample)));
    sum += one;
    squares += one * one;
  }
  // Half, so that the costly class holds most of the work even where there are only two costs.
  return sum > 0 ? static_cast<float>(squares / sum / 2) : 0;
}

}  // namespace glinda::detail

#include <algorithm>
#include <cmath>
#include <cstring>
#include <sstream>

#include "glinda/detail/reduction_tree.hpp"
#include "glinda/detail/variant_list.hpp"
#include "glinda/error.hpp"
#include "glinda/runtime/regions.hpp"

namespace glinda::detail {
namespace {

/// Private copies of all the declared data that is written.
class Sandbox final : public Binder {
 public:
  static std::size_t bytes_for(const Declaration& region) {
    return region.access == Access::reads ? 0 : (region.bytes / cache_line_bytes + 1) * cache_line_bytes;
  }

  /// `memory` has bytes_for() each region.
  Sandbox(const std::vector<Declaration>& regions, std::byte* memory) : regions_(regions) {
    for (const Declaration& region : regions) {
      const bool written = region.access != Access::reads;
      data_.push_back(written ? memory : region.data);
      if (written) std::memcpy(memory, region.data, region.bytes);
      memory += bytes_for(region);
    }
  }

  std::byte* data(std::size_t region) const { return data_[region]; }

  Binding bind(const Declaration& declaration) override {
    const auto region =
        std::ranges::upper_bound(regions_, declaration.data, std::less{}, &Declaration::data) - 1;
    return {data(region - regions_.begin()) + (declaration.data - region->data)};
  }

 private:
  const std::vector<Declaration>& regions_;
  std::vector<std::byte*> data_;
};

std::vector<Declaration> regions_of(std::span<const CheckedVariant> variants) {
  Collector collector;
  for (const CheckedVariant& checked : variants) {
    if (checked.variant.kind != VariantKind::on_gpu) checked.bind(collector, false);
  }
  std::vector<Declaration>& regions = collector.declarations;
  try {
    join_overlaps(regions);
  } catch (const std::invalid_argument& fault) {
    throw Error(fault.what());
  }
  for (const Declaration& region : regions) {
    if (!region.host_accessible)
      throw Error("variants are checked on the host, which cannot reach " + describe(region));
  }
  if (std::ranges::count(regions, Access::reads, &Declaration::access) == std::ssize(regions)) {
    throw Error("the variants cannot be checked, because they write through no handle");
  }
  return regions;
}

}  // namespace

template <class Cell>
double compare_cells(const std::byte* first, const std::byte* second, std::size_t bytes) {
  if constexpr (std::is_same_v<Cell, std::byte>) {
    return std::memcmp(first, second, bytes) == 0 ? 0 : HUGE_VAL;
  } else {
    const auto* expected = reinterpret_cast<const Cell*>(first);
    const auto* found = reinterpret_cast<const Cell*>(second);
    Cell scale = 0;
    Cell difference = 0;
    for (std::size_t i = 0; i < bytes / sizeof(Cell); ++i) {
      if (std::isfinite(expected[i])) scale = std::max(scale, std::abs(expected[i]));
      if (expected[i] == found[i] || (std::isnan(expected[i]) && std::isnan(found[i]))) continue;
      if (!std::isfinite(expected[i] - found[i])) return HUGE_VAL;
      difference = std::max(difference, std::abs(expected[i] - found[i]));
    }
    return difference == 0 ? 0 : static_cast<double>(difference / scale);
  }
}

template double compare_cells<std::byte>(const std::byte*, const std::byte*, std::size_t);
template double compare_cells<float>(const std::byte*, const std::byte*, std::size_t);
template double compare_cells<double>(const std::byte*, const std::byte*, std::size_t);
template double compare_cells<long double>(const std::byte*, const std::byte*, std::size_t);

std::vector<std::string> check_variants(std::span<const CheckedVariant> variants, double tolerance) {
  if (variants.front().variant.kind == VariantKind::on_gpu)
    throw Error("the first variant is the reference, and must run on the host");
  const std::vector<Declaration> regions = regions_of(variants);
  std::size_t bytes = 0;
  for (const Declaration& region : regions) bytes += Sandbox::bytes_for(region);
  // One block for both, which the thread keeps: fresh pages would cost more than the check.
  const Scratch scratch(2 * bytes);
  Sandbox reference(regions, scratch.data());
  variants.front().bind(reference, true);
  std::vector<std::string> findings;
  for (const CheckedVariant& checked : variants.subspan(1)) {
    if (checked.variant.kind == VariantKind::on_gpu) continue;
    Sandbox sandbox(regions, scratch.data() + bytes);
    checked.bind(sandbox, true);
    for (std::size_t i = 0; i < regions.size(); ++i) {
      const double difference =
          regions[i].operations->compare(reference.data(i), sandbox.data(i), regions[i].bytes);
      if (difference <= tolerance) continue;
      std::ostringstream finding;
      finding << "'" << checked.variant.name << "' differs from '" << variants.front().variant.name << "' in "
              << describe(regions[i]);
      if (std::isfinite(difference)) finding << ", by " << difference << " of its largest value";
      findings.push_back(finding.str());
    }
  }
  return findings;
}

}  // namespace glinda::detail

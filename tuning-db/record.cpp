#include "tuning-db/record.hpp"

#include <algorithm>
#include <bit>

namespace glinda::db {

std::string to_string(const NamedVariant& variant) {
  std::string text(name(variant.mode));
  if (!variant.form.empty()) text += " " + variant.form;
  if (!variant.device_form.empty()) text += (variant.form.empty() ? " " : " + ") + variant.device_form;
  return text;
}

double Record::seconds_of(const NamedVariant& variant) const {
  const auto rating = std::ranges::find(ratings, variant, &Rating::variant);
  if (rating == ratings.end()) return 0;
  return rating->measured_seconds > 0 ? rating->measured_seconds : rating->predicted_seconds;
}

int size_class(std::int64_t elements) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(elements)));
}

}  // namespace glinda::db

#include "tuning-db/record.hpp"

#include <bit>

namespace glinda::db {

std::string to_string(const NamedVariant& variant) {
  std::string text(name(variant.mode));
  if (!variant.form.empty()) text += " " + variant.form;
  if (!variant.device_form.empty()) text += (variant.form.empty() ? " " : " + ") + variant.device_form;
  return text;
}

int size_class(std::int64_t elements) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(elements)));
}

}  // namespace glinda::db

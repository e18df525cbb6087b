#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace glinda::apps {

/// The whole of `text` as a number, with or without a '+', whatever the locale. It may be "inf" or "nan".
template <class Number>
std::optional<Number> to_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

}  // namespace glinda::apps

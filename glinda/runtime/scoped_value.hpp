#pragma once

#include <type_traits>
#include <utility>

namespace glinda::detail {

/// Gives a variable a value for as long as it lives.
template <class Value>
class ScopedValue {
 public:
  ScopedValue(Value& variable, std::type_identity_t<Value> value)
      : variable_(variable), before_(std::exchange(variable, std::move(value))) {}
  ScopedValue(const ScopedValue&) = delete;
  ScopedValue& operator=(const ScopedValue&) = delete;
  ~ScopedValue() { variable_ = std::move(before_); }

 private:
  Value& variable_;
  Value before_;
};

}  // namespace glinda::detail

#pragma once

#include <type_traits>

namespace glinda::detail {

template <class Signature>
class FunctionRef;

/// Stands in for C++26's std::function_ref: std::function would allocate, and is slow to compile.
template <class Result, class... Args>
class FunctionRef<Result(Args...)> {
 public:
  FunctionRef() = default;

  template <class Function, class = std::enable_if_t<!std::is_same_v<Function, FunctionRef>>>
  FunctionRef(const Function& function)
      : function_(&function), call_([](const void* erased, Args... args) -> Result {
          return (*static_cast<const Function*>(erased))(static_cast<Args&&>(args)...);
        }) {}

  Result operator()(Args... args) const { return call_(function_, static_cast<Args&&>(args)...); }
  explicit operator bool() const { return call_ != nullptr; }

 private:
  const void* function_ = nullptr;
  Result (*call_)(const void*, Args...) = nullptr;
};

}  // namespace glinda::detail

#pragma once

// Brings the many ways to state a Kokkos reduction to one form. A reduction's value is cells() cells, and it
// has
//
//     init(body, value)  join(body, into, from)  apply(body, value, indices...)  store(body, value)

#include <cstdint>
#include <new>
#include <type_traits>

#include "glinda/detail/policy_traits.hpp"

namespace glinda::detail {

template <class Result>
concept Reducer = requires {
  typename Result::reducer;
  typename Result::value_type;
};

template <class Result>
concept ResultView = Kokkos::is_view<Result>::value;

/// Kokkos calls a functor's init() and final() only if they take the value by reference. One that would also
/// take a temporary has another purpose.
template <class Body, class Value, class... Tag>
concept HasInit = requires(const Body& body, Value value) {
  body.init(Tag{}..., value);
}
&&(std::is_pointer_v<Value> ||
   !requires(const Body& body, std::decay_t<Value> value) { body.init(Tag{}..., std::move(value)); });

template <class Body, class Value, class... Tag>
concept HasFinal = requires(const Body& body, Value value) {
  body.final(Tag{}..., value);
}
&&(std::is_pointer_v<Value> ||
   !requires(const Body& body, std::decay_t<Value> value) { body.final(Tag{}..., std::move(value)); });

template <class Body, class Value, class... Tag>
concept HasJoin = requires(const Body& body, Value value) {
  body.join(Tag{}..., value, value);
};

/// Stands for the tag of a loop that has none, and for a functor whose init() and join() do not count.
struct Nothing {};

/// Where a result goes: a variable, an array or a View, in any memory.
template <class Result>
class Destination {
 public:
  explicit Destination(Result& result) {
    if constexpr (std::is_array_v<Result> || std::is_pointer_v<Result>) {
      data_ = result;
    } else {
      data_ = &result;
    }
  }

  using Cell = std::remove_pointer_t<std::decay_t<Result>>;

  void write(const Cell* value, std::int64_t cells) const {
    for (std::int64_t cell = 0; cell < cells; ++cell) data_[cell] = value[cell];
  }

 private:
  Cell* data_;
};

template <class Result>
requires ResultView<std::remove_const_t<Result>>
class Destination<Result> {
 public:
  explicit Destination(const Result& view) : data_(view.data()) {}

  using Cell = typename Result::non_const_value_type;

  void write(const Cell* value, std::int64_t cells) const {
    using Memory = typename Result::memory_space;
    if constexpr (Kokkos::SpaceAccessibility<Kokkos::HostSpace, Memory>::accessible) {
      for (std::int64_t cell = 0; cell < cells; ++cell) data_[cell] = value[cell];
    } else {
      const typename Memory::execution_space instance;
      Kokkos::deep_copy(instance, Kokkos::View<Cell*, Memory, Kokkos::MemoryUnmanaged>(data_, cells),
                        Kokkos::View<const Cell*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>(value, cells));
      fence(instance, "glinda: a reduction's result");
    }
  }

 private:
  Cell* data_;
};

/// A sum, unless the functor has its own init(), join() and final(). With `is_array`, of value_count cells.
template <class Tag, class Rules, class Result, bool is_array>
class FunctorReduction {
 public:
  using Cell = typename Destination<Result>::Cell;
  /// What the functor takes.
  using Value = std::conditional_t<is_array, Cell*, Cell&>;
  using RuleTag = std::conditional_t<std::is_void_v<Tag>, Nothing, Tag>;

  static constexpr bool has_many_cells = is_array;
  /// Integer sums come out the same in any order.
  static constexpr bool is_exact = std::is_integral_v<Cell> && !HasJoin<Rules, Value> &&
                                   !HasJoin<Rules, Value, RuleTag> && !HasInit<Rules, Value> &&
                                   !HasInit<Rules, Value, RuleTag>;

  FunctorReduction(Result& result, std::int64_t cells) : destination_(result), cells_(cells) {}

  KOKKOS_FUNCTION std::int64_t cells() const { return is_array ? cells_ : 1; }

  GLINDA_MAY_CALL_HOST_CODE
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void init([[maybe_unused]] const Body& body, Cell* value) const {
    for (std::int64_t cell = 0; cell < cells(); ++cell) new (value + cell) Cell();
    if constexpr (HasInit<Rules, Value, RuleTag>) {
      body.init(RuleTag{}, pass(value));
    } else if constexpr (HasInit<Rules, Value>) {
      body.init(pass(value));
    }
  }

  GLINDA_MAY_CALL_HOST_CODE
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void join([[maybe_unused]] const Body& body, Cell* into, Cell* from) const {
    if constexpr (HasJoin<Rules, Value, RuleTag>) {
      body.join(RuleTag{}, pass(into), pass(from));
    } else if constexpr (HasJoin<Rules, Value>) {
      body.join(pass(into), pass(from));
    } else {
      for (std::int64_t cell = 0; cell < cells(); ++cell) into[cell] += from[cell];
    }
  }

  template <class Body, class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION void apply(const Body& body, Cell* value, Indices&&... indices) const {
    call<Tag>(body, indices..., pass(value));
  }

  template <class Body>
  void store([[maybe_unused]] const Body& body, Cell* value) const {
    if constexpr (HasFinal<Rules, Value, RuleTag>) {
      body.final(RuleTag{}, pass(value));
    } else if constexpr (HasFinal<Rules, Value>) {
      body.final(pass(value));
    }
    destination_.write(value, cells());
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static Value pass(Cell* value) {
    if constexpr (is_array) {
      return value;
    } else {
      return *value;
    }
  }

  Destination<Result> destination_;
  std::int64_t cells_;
};

/// The built-in reducers that give the same integer in any order.
template <class Result>
inline constexpr bool is_exact_reducer = false;
template <class... Parameters>
inline constexpr bool is_exact_reducer<Kokkos::Sum<Parameters...>> = true;
template <class... Parameters>
inline constexpr bool is_exact_reducer<Kokkos::Min<Parameters...>> = true;
template <class... Parameters>
inline constexpr bool is_exact_reducer<Kokkos::Max<Parameters...>> = true;
template <class... Parameters>
inline constexpr bool is_exact_reducer<Kokkos::LAnd<Parameters...>> = true;
template <class... Parameters>
inline constexpr bool is_exact_reducer<Kokkos::LOr<Parameters...>> = true;
template <class... Parameters>
inline constexpr bool is_exact_reducer<Kokkos::BAnd<Parameters...>> = true;
template <class... Parameters>
inline constexpr bool is_exact_reducer<Kokkos::BOr<Parameters...>> = true;

/// A Kokkos reducer, built in or the user's.
template <class Tag, class Result>
class ReducerReduction {
 public:
  using Cell = std::remove_cv_t<typename Result::value_type>;

  static constexpr bool has_many_cells = false;
  static constexpr bool is_exact = std::is_integral_v<Cell> && is_exact_reducer<Result>;

  explicit ReducerReduction(const Result& reducer) : reducer_(reducer) {}

  KOKKOS_FUNCTION std::int64_t cells() const { return 1; }

  GLINDA_MAY_CALL_HOST_CODE
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void init(const Body& /*body*/, Cell* value) const {
    new (value) Cell();
    if constexpr (HasInit<Result, Cell&>) reducer_.init(*value);
  }

  GLINDA_MAY_CALL_HOST_CODE
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void join(const Body& /*body*/, Cell* into, Cell* from) const {
    reducer_.join(*into, *from);
  }

  template <class Body, class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION void apply(const Body& body, Cell* value, Indices&&... indices) const {
    call<Tag>(body, indices..., *value);
  }

  template <class Body>
  void store(const Body& /*body*/, Cell* value) const {
    if constexpr (HasFinal<Result, Cell&>) reducer_.final(*value);
    const auto view = reducer_.view();
    Destination<decltype(view)>(view).write(value, 1);
  }

 private:
  Result reducer_;
};

/// Two or more results, each a reduction of its own.
template <class Tag, class First, class Rest>
struct CombinedReduction {
  struct Cell {
    typename First::Cell first;
    typename Rest::Cell rest;
  };

  static constexpr bool has_many_cells = false;
  static constexpr bool is_exact = First::is_exact && Rest::is_exact;

  First first;
  Rest rest;

  KOKKOS_FUNCTION std::int64_t cells() const { return 1; }

  GLINDA_MAY_CALL_HOST_CODE
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void init(const Body& body, Cell* value) const {
    first.init(body, &value->first);
    rest.init(body, &value->rest);
  }

  GLINDA_MAY_CALL_HOST_CODE
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void join(const Body& body, Cell* into, Cell* from) const {
    first.join(body, &into->first, &from->first);
    rest.join(body, &into->rest, &from->rest);
  }

  template <class Body, class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION void apply(const Body& body, Cell* value, Indices&&... indices) const {
    rest.apply(body, &value->rest, indices..., value->first);
  }

  template <class Body>
  void store(const Body& body, Cell* value) const {
    first.store(body, &value->first);
    rest.store(body, &value->rest);
  }
};

/// `Rules` is the functor if there is one result. With several, Kokkos ignores its init() and join().
template <class Tag, class Rules, class Body, class Result, class... Rest>
auto make_reduction([[maybe_unused]] const Body& body, Result& result, Rest&... rest) {
  if constexpr (sizeof...(Rest) > 0) {
    const auto first = make_reduction<Tag, Nothing>(body, result);
    const auto others = make_reduction<Tag, Nothing>(body, rest...);
    return CombinedReduction<Tag, std::decay_t<decltype(first)>, std::decay_t<decltype(others)>>{first,
                                                                                                 others};
  } else if constexpr (Reducer<Result>) {
    return ReducerReduction<Tag, std::remove_const_t<Result>>(result);
  } else if constexpr (requires { requires std::is_array_v<typename Rules::value_type>; }) {
    return FunctorReduction<Tag, Rules, Result, true>(result, static_cast<std::int64_t>(body.value_count));
  } else {
    return FunctorReduction<Tag, Rules, Result, false>(result, 1);
  }
}

}  // namespace glinda::detail

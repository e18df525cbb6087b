#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <typeinfo>

#include "glinda/detail/function_ref.hpp"

namespace glinda::detail {

enum class Access { reads, writes, accumulates };

/// What the user has promised beyond the access, so that less data need move.
enum class Promise { none, by_row, unchanging };

/// Lets the emulated device catch an element that touches a row other than its own.
struct RowCheck {
  const std::int64_t* running_element = nullptr;
  bool broken = false;
  std::int64_t element = 0;
  std::int64_t row = 0;

  void touch(std::int64_t touched_row) {
    if (broken || touched_row == *running_element) return;
    *this = {running_element, true, *running_element, touched_row};
  }
};

/// The operations that depend on a View's type.
struct ViewOperations {
  const std::type_info* cell_type;
  /// Adds the cells in `bytes` bytes of `from` to those of `into`.
  void (*add)(std::byte* into, const std::byte* from, std::size_t bytes);
  /// The largest difference between two copies, over the largest magnitude in the first. Unless cells are
  /// floating-point, any difference is infinite.
  double (*compare)(const std::byte* first, const std::byte* second, std::size_t bytes);
  std::string (*label)(const void* view);
  /// A copy of the View, which keeps its address from being reused.
  std::shared_ptr<const void> (*retain)(const void* view);
  /// 0 for an unmanaged View.
  int (*use_count)(const void* view);
};

/// For ViewOperations::compare. `Cell` is a floating-point type, or std::byte for any other.
template <class Cell>
double compare_cells(const std::byte* first, const std::byte* second, std::size_t bytes);

/// What a handle tells Glinda about the memory behind it.
struct Declaration {
  std::byte* data = nullptr;
  /// From the first cell to the end of the last, gaps of a strided View included.
  std::size_t bytes = 0;
  std::size_t cell_bytes = 0;
  Access access = Access::reads;
  Promise promise = Promise::none;
  bool host_accessible = true;
  /// Strides are in cells. Dimensions past the View's rank have extent 0.
  std::array<std::int64_t, 8> extents{};
  std::array<std::int64_t, 8> strides{};
  const void* view = nullptr;
  const ViewOperations* operations = nullptr;
};

/// Where a handle is to point.
struct Binding {
  std::byte* data = nullptr;
  RowCheck* check = nullptr;
};

/// While a binder is active on a thread, each handle copied there asks it where to point.
/// Copying a closure thus finds all its handles, or aims them all at one device's memory.
class Binder {
 public:
  /// Must give the same answer when asked again: nvcc copies an extended lambda's captures twice.
  virtual Binding bind(const Declaration& declaration) = 0;

  /// For a handle whose View has no cells.
  virtual void pass_over() {}

  static Binder* active();

  template <class Closure>
  Closure copy(const Closure& closure) {
    const Activation activation(this);
    return closure;
  }

 protected:
  ~Binder() = default;

 private:
  struct Activation {
    explicit Activation(Binder* binder);
    Activation(const Activation&) = delete;
    Activation& operator=(const Activation&) = delete;
    ~Activation();
  };
};

/// Shows handles to a binder, by copying whatever holds them.
using Declares = FunctionRef<void(Binder&)>;

bool host_can_reach(Declares handles);

}  // namespace glinda::detail

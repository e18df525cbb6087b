#pragma once

#include <algorithm>
#include <cstddef>
#include <map>

namespace glinda::detail {

/// The addresses [begin, end).
struct Bytes {
  std::byte* begin = nullptr;
  std::byte* end = nullptr;

  std::size_t size() const { return static_cast<std::size_t>(end - begin); }
  bool operator==(const Bytes&) const = default;
};

/// A value for each of some ranges of addresses that do not overlap.
template <class Value>
class IntervalMap {
 public:
  /// Calls `visit(bytes, value)` for intervals that cover `range` exactly, cutting and adding as needed.
  template <class Visit>
  void cover(Bytes range, const Visit& visit) {
    auto next = first_ending_after(range.begin);
    for (std::byte* at = range.begin; at != range.end; ++next) {
      if (next == entries_.end() || std::less{}(at, next->second.begin)) {
        std::byte* end =
            next == entries_.end() ? range.end : std::min(range.end, next->second.begin, std::less{});
        next = entries_.emplace_hint(next, end, Entry{at});
      }
      if (next->second.begin != at) cut(next, at);
      if (std::less{}(range.end, next->first)) next = cut(next, range.end);
      visit(Bytes{at, next->first}, next->second.value);
      at = next->first;
    }
  }

  /// Calls `visit(bytes, value)` for the parts of existing intervals that lie in `range`.
  template <class Visit>
  void find(Bytes range, const Visit& visit) {
    for (auto entry = first_ending_after(range.begin);
         entry != entries_.end() && std::less{}(entry->second.begin, range.end); ++entry) {
      visit(Bytes{std::max(range.begin, entry->second.begin, std::less{}),
                  std::min(range.end, entry->first, std::less{})},
            entry->second.value);
    }
  }

  /// Calls `drops(bytes, value)` for each interval, and erases those for which it is true.
  template <class Predicate>
  void erase_if(const Predicate& drops) {
    for (auto entry = entries_.begin(); entry != entries_.end();)
      entry = drops(Bytes{entry->second.begin, entry->first}, entry->second.value) ? entries_.erase(entry)
                                                                                   : std::next(entry);
  }

  bool empty() const { return entries_.empty(); }
  void clear() { entries_.clear(); }

 private:
  struct Entry {
    std::byte* begin = nullptr;
    Value value{};
  };

  using Entries = std::map<std::byte*, Entry>;

  auto first_ending_after(std::byte* address) { return entries_.upper_bound(address); }

  /// Returns the part before `at`.
  auto cut(typename Entries::iterator entry, std::byte* at) {
    const auto before = entries_.emplace_hint(entry, at, entry->second);
    entry->second.begin = at;
    return before;
  }

  /// By their ends.
  Entries entries_;
};

}  // namespace glinda::detail

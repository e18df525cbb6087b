#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "glinda/runtime/pool/task_node.hpp"
#include "glinda/runtime/tuner.hpp"
#include "profiler/estimate.hpp"

namespace glinda::detail {

/// Tasks with one label, body type and size class, and what they have taken so far.
struct Kind {
  std::uint32_t number = 0;
  std::string label;
  /// For each place, seconds for an element: of one thread on the host, and from launch to end elsewhere.
  std::vector<Estimate> seconds;
};

class Kinds {
 public:
  /// Past this many, a new label shares the kind of its body's unlabelled tasks.
  static constexpr std::size_t max_kinds = 4096;

  explicit Kinds(std::size_t places) : places_(places) {}

  Kind& find(std::string_view label, const TaskTraits& traits) {
    LoopKey key{traits.identity, label, db::size_class(traits.size), traits.threads};
    auto found = by_key_.find(key);
    if (found == by_key_.end() && kinds_.size() >= max_kinds) {
      key.label = {};
      found = by_key_.find(key);
    }
    if (found != by_key_.end()) return *found->second;
    Kind& kind = kinds_.emplace_back(Kind{static_cast<std::uint32_t>(kinds_.size()), std::string(key.label),
                                          std::vector<Estimate>(places_)});
    key.label = kind.label;
    return *by_key_.emplace(key, &kind).first->second;
  }

 private:
  std::size_t places_;
  std::deque<Kind> kinds_;
  std::unordered_map<LoopKey, Kind*, LoopKey::Hash> by_key_;
};

}  // namespace glinda::detail

#pragma once

#include <utility>

#include "profiler/cost_profile.hpp"

namespace glinda::detail {

/// While a survey lives, this thread's calls measure their elements' costs if the host takes part in them.
class Survey {
 public:
  Survey() : outer_(std::exchange(current(), this)) {}
  Survey(const Survey&) = delete;
  Survey& operator=(const Survey&) = delete;
  ~Survey() { current() = outer_; }

  static Survey*& current() {
    thread_local Survey* survey = nullptr;
    return survey;
  }

  /// Of the latest call, over its positions. Empty if that call could not measure.
  CostProfile profile;

 private:
  Survey* outer_;
};

}  // namespace glinda::detail

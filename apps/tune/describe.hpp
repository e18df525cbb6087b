#pragma once

#include <nlohmann/json_fwd.hpp>

#include "apps/tune/catalog.hpp"

namespace glinda::tune {

/// One line's worth: which loop, its plan, and its time beside plain Kokkos's.
nlohmann::json summary_of(const Entry& entry);

/// The summary, with every variant's verdict, the profile and the timeline.
nlohmann::json details_of(const Entry& entry);

/// A table of summaries, or with `json` an array of them.
void print_summaries(const std::vector<Entry>& entries, bool json);

}  // namespace glinda::tune

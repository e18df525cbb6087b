#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace glinda {

/// What Glinda has measured of a loop, and what it decided. Times are in seconds, and 0 where unknown.
struct Explanation {
  struct Alternative {
    std::string variant;
    double predicted_seconds = 0;
    double measured_seconds = 0;
  };

  struct Share {
    std::string accelerator;
    std::int64_t elements = 0;
  };

  std::string label;
  std::int64_t elements = 0;
  /// Those of earlier processes included.
  std::int64_t calls = 0;
  bool from_database = false;

  /// "flat", "ramp", "peak" or "heavy tail"; empty if the elements' costs have not been measured.
  std::string shape;
  /// All elements, and the longest one, on one host core.
  double work_seconds = 0;
  double longest_seconds = 0;

  /// The variant that has won so far, and every variant considered, that one included.
  std::string plan;
  std::vector<Alternative> alternatives;

  /// The latest call, which may have been a trial: its variant, and who ran at least one element.
  std::string last_variant;
  int last_host_threads = 0;
  std::vector<Share> last_shares;
  /// All the shares together, with their names joined by " + ".
  std::string last_accelerator;
  std::int64_t last_accelerator_elements = 0;
  double last_seconds = 0;

  /// Such as "host (8 threads), cuda:0 (91 % of the elements)".
  std::string devices() const;
  /// Why an alternative is not the plan, such as "took 1.93 times as long".
  std::string verdict(const Alternative& alternative) const;
};

/// Explains the loop with this label that was called last, if there is one.
std::optional<Explanation> explain(std::string_view label);

namespace db {
struct Record;
}

/// For glinda-tune.
Explanation explain_record(const db::Record& record);

/// Such as "1.25 ms", or "-" for 0.
std::string format_seconds(double seconds);

std::ostream& operator<<(std::ostream& out, const Explanation& explanation);

}  // namespace glinda

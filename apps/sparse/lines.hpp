#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct gzFile_s;

namespace glinda::sparse {

/// The words of each line of a text file that may be gzipped. Faults are thrown with the file's name and the
/// line.
class Lines {
 public:
  explicit Lines(const std::filesystem::path& file);

  /// Goes to the next line that is not blank. False at the end of the file.
  bool next();
  const std::vector<std::string_view>& words() const { return words_; }
  /// From now on these separate words too, and the present line is split again.
  void also_split_at(std::string_view separators);

  /// The word as a whole number from `low` to `high`; `what` names it in an error.
  std::int64_t integer(std::size_t word, std::string_view what, std::int64_t low, std::int64_t high) const;

  [[noreturn]] void fail(std::string_view cause) const;
  const std::string& name() const { return name_; }

 private:
  bool read_more();
  void split();

  std::string name_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> stream_;
  std::string buffer_;
  std::size_t unread_ = 0;
  std::string_view line_;
  std::int64_t line_number_ = 0;
  std::array<bool, 256> is_separator_{};
  std::vector<std::string_view> words_;
};

}  // namespace glinda::sparse

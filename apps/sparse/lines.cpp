#include "apps/sparse/lines.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <system_error>
#include <utility>

#include "apps/common/numbers.hpp"

namespace glinda::sparse {

Lines::Lines(const std::filesystem::path& file)
    : name_(file.string()), stream_(gzopen(file.c_str(), "rb"), gzclose) {
  if (!stream_) throw std::system_error(errno, std::generic_category(), "cannot read " + name_);
  also_split_at(" \t");
  if (read_more() && buffer_.starts_with("\xEF\xBB\xBF")) unread_ = 3;
  if (buffer_.find('\0') != std::string::npos)
    throw std::runtime_error(name_ + " is not UTF-8 text; unpack it, or save it as that");
}

bool Lines::read_more() {
  constexpr std::size_t block = std::size_t{1} << 16U;
  constexpr std::size_t longest_line = std::size_t{1} << 20U;
  buffer_.erase(0, std::exchange(unread_, 0));
  if (buffer_.size() > longest_line) fail("the next line is longer than the limit of 1 MiB");
  const std::size_t kept = buffer_.size();
  buffer_.resize(kept + block);
  const int bytes = gzread(stream_.get(), &buffer_[kept], block);
  int error = Z_OK;
  const char* cause = gzerror(stream_.get(), &error);
  if (error != Z_OK) throw std::runtime_error(fmt::format("cannot read {}", cause));
  buffer_.resize(kept + static_cast<std::size_t>(bytes));
  return bytes > 0;
}

bool Lines::next() {
  for (words_.clear(); words_.empty(); split()) {
    // A line is whole once the byte after its end is here too, which may be the '\n' of "\r\n".
    const auto find_end = [this] {
      return static_cast<std::size_t>(std::find_if(buffer_.begin() + static_cast<std::ptrdiff_t>(unread_),
                                                   buffer_.end(),
                                                   [](char byte) { return byte == '\n' || byte == '\r'; }) -
                                      buffer_.begin());
    };
    std::size_t end = find_end();
    for (bool more = true; more && end + 1 >= buffer_.size(); end = find_end()) more = read_more();
    if (unread_ >= buffer_.size()) return false;
    line_ = std::string_view(buffer_).substr(unread_, end - unread_);
    unread_ = std::min(end + (buffer_.compare(end, 2, "\r\n") == 0 ? 2 : 1), buffer_.size());
    ++line_number_;
  }
  return true;
}

void Lines::split() {
  const auto separates = [this](char byte) { return is_separator_[static_cast<unsigned char>(byte)]; };
  words_.clear();
  for (const char* begin = line_.begin();
       (begin = std::find_if_not(begin, line_.end(), separates)) != line_.end();) {
    const char* end = std::find_if(begin, line_.end(), separates);
    words_.emplace_back(begin, end);
    begin = end;
  }
}

void Lines::also_split_at(std::string_view separators) {
  for (const char byte : separators) is_separator_[static_cast<unsigned char>(byte)] = true;
  split();
}

std::int64_t Lines::integer(std::size_t word, std::string_view what, std::int64_t low,
                            std::int64_t high) const {
  if (word >= words_.size()) fail(fmt::format("the {} is missing", what));
  std::optional<std::int64_t> number = apps::to_number<std::int64_t>(words_[word]);
  // NumPy and spreadsheets write whole numbers as 2.5e+01 and 25.0, too.
  if (const double real = number ? 0.5 : apps::to_number<double>(words_[word]).value_or(0.5);
      real == std::floor(real) && std::abs(real) < 1e15) {
    number = static_cast<std::int64_t>(real);
  }
  if (!number || *number < low || *number > high) {
    fail(fmt::format("the {} is {:?}, but must be a whole number from {} to {}", what,
                     words_[word].substr(0, 40), low, high));
  }
  return *number;
}

void Lines::fail(std::string_view cause) const {
  throw std::runtime_error(fmt::format("{}, line {}: {}", name_, line_number_, cause));
}

}  // namespace glinda::sparse

#pragma once

#include <sstream>
#include <string>
#include <vector>

namespace glinda::detail {

/// The words of `text` between separators or blanks.
inline std::vector<std::string> words_of(const std::string& text, char separator) {
  std::vector<std::string> words;
  std::istringstream parts(text);
  for (std::string part; std::getline(parts, part, separator);) {
    std::istringstream blanks(part);
    for (std::string word; blanks >> word;) words.push_back(word);
  }
  return words;
}

}  // namespace glinda::detail

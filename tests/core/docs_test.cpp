#include <gmock/gmock.h>

#include <cctype>

#include "tests/support.hpp"

namespace glinda {
namespace {

std::string without_blanks(std::string text) {
  std::erase_if(text, [](unsigned char byte) { return std::isspace(byte) != 0; });
  return text;
}

TEST(Docs, TheirCodeIsCompiledInTheExamples) {
  const std::filesystem::path root = GLINDA_SOURCE_DIR;
  std::string examples;
  for (const auto& file : std::filesystem::directory_iterator(root / "examples"))
    examples += without_blanks(test::read_file(file));
  std::string pages = test::read_file(root / "README.md");
  for (const auto& file : std::filesystem::directory_iterator(root / "docs")) {
    if (file.path().extension() == ".md") pages += test::read_file(file);
  }
  constexpr std::string_view opening = "```cpp\n";
  int blocks = 0;
  for (std::size_t at = 0; (at = pages.find(opening, at)) != std::string::npos; ++blocks) {
    at += opening.size();
    const std::string block = pages.substr(at, pages.find("```", at) - at);
    EXPECT_NE(examples.find(without_blanks(block)), std::string::npos) << block;
  }
  EXPECT_GT(blocks, 4);
}

}  // namespace
}  // namespace glinda

// libFuzzer's way in. FUZZED_PARSER names the parser.

#include <cstdint>
#include <cstdlib>
#include <iostream>

#include "tests/fuzz/parsers.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  static const char* const name = std::getenv("FUZZED_PARSER");  // NOLINT(concurrency-mt-unsafe)
  static const glinda::fuzz::Parser parser = glinda::fuzz::parsers.at(name == nullptr ? "" : name);
  glinda::fuzz::refusal(parser, {reinterpret_cast<const char*>(data), size});
  return 0;
} catch (const std::exception& error) {
  std::cerr << "broken: " << error.what() << '\n';
  std::abort();
}

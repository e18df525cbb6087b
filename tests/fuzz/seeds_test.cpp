#include <gmock/gmock.h>

#include "tests/fuzz/parsers.hpp"
#include "tests/support.hpp"

namespace glinda::fuzz {
namespace {

// A seed that is refused leaves the fuzzer at the parser's door. Those named bad-* once broke a parser.
TEST(FuzzSeeds, AreReadOrRefusedAsTheyAreNamed) {
  for (const auto& [name, parser] : parsers) {
    int good = 0;
    for (const std::filesystem::path& seed :
         std::filesystem::directory_iterator(GLINDA_SEEDS_DIR "/" + name)) {
      SCOPED_TRACE(seed);
      const bool is_bad = seed.filename().string().starts_with("bad-");
      const std::optional<std::string> cause = refusal(parser, test::read_file(seed));
      EXPECT_EQ(cause.has_value(), is_bad) << cause.value_or("");
      good += is_bad ? 0 : 1;
    }
    EXPECT_GT(good, 0) << name;
  }
}

}  // namespace
}  // namespace glinda::fuzz

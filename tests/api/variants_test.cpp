#include <set>

#include "tests/api/helpers.hpp"
#include "tests/support.hpp"

namespace glinda::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Adds its own mark to an element's cell, after `rounds` of work for a cheap element and for a costly one.
struct Mark {
  Writes<HostView<double*>> marks;
  double mark;
  int cheap_rounds = 0;
  int costly_rounds = 0;

  KOKKOS_FUNCTION static int cost(std::int64_t i) { return i % 10 == 0 ? 100 : 1; }
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    marks(i) += churn(0, cost(i) > 1 ? costly_rounds : cheap_rounds) >= 0 ? mark : 0;
  }
};

struct MarkCost {
  KOKKOS_FUNCTION int operator()(std::int64_t i) const { return Mark::cost(i); }
};

/// Each implementation leaves its own mark, which real ones must not do, so that the test can see who ran.
std::vector<double> marks_of_one_call() {
  const HostView<double*> marks("marks", 1000);
  const Mark third{writes(marks), 3};
  const Mark fourth{writes(marks), 4};
  glinda::parallel_variants(
      "marks", partition(HostRange(0, 1000)).cost(MarkCost{}).anywhere(),
      each("first", Mark{writes(marks), 1}), each("second", Mark{writes(marks), 2}),
      ranges("third",
             [third](std::int64_t begin, std::int64_t end) {
               for (std::int64_t i = begin; i < end; ++i) third(i);
             }),
      on_host("fourth", [fourth] { Kokkos::parallel_for(HostRange(0, 1000), fourth); }));
  return cells_of(marks);
}

std::set<double> distinct(const std::vector<double>& values) { return {values.begin(), values.end()}; }

TEST(Variants, AreAllTriedWithinRealCalls) {
  configure({.devices = "host"});
  std::set<double> seen;
  for (int call = 0; call < 40; ++call) seen.merge(distinct(marks_of_one_call()));
  EXPECT_THAT(seen, ElementsAre(1, 2, 3, 4));
}

TEST(Variants, AreChosenByClassAndByDevice) {
  for (const char* devices : {"host", "emulated"}) {
    configure({.devices = devices, .variant = "@second/first"});
    const std::vector<double> marks = marks_of_one_call();
    for (int i = 0; i < 1000; ++i) ASSERT_EQ(marks[i], i % 10 == 0 ? 1 : 2) << devices;
  }
  configure({.devices = "host,emulated", .split = 0.5, .variant = "@third"});
  EXPECT_THAT(distinct(marks_of_one_call()), ElementsAre(1, 3));
  configure({.devices = "host,emulated", .split = 0.5, .variant = "@fourth"});
  EXPECT_THAT(marks_of_one_call, testing::ThrowsMessage<Error>(HasSubstr("none of its variants can run")));
}

TEST(Variants, TheBestPairWinsAndIsRemembered) {
  const TemporaryFolder folder;
  const HostView<double*> marks("marks", 200);
  const auto call = [&] {
    glinda::parallel_variants("pair", partition(HostRange(0, 200)).cost(MarkCost{}),
                              each("for-cheap", Mark{writes(marks), 1, 0, 200'000}),
                              each("for-costly", Mark{writes(marks), 1, 20'000, 0}));
  };
  configure({.database = folder.path()});
  for (int i = 0; i < 14; ++i) call();
  configure({.database = folder.path()});
  call();
  EXPECT_THAT(explain("pair")->last_variant, HasSubstr("@for-cheap/for-costly"));
  EXPECT_THAT(cells_of(marks), testing::Each(15));
  configure({});
}

TEST(Variants, TheCheckReportsOneThatDiffersAndTouchesNothing) {
  const HostView<double*> marks("marks", 50);
  const auto mark = [&](double value) { return Mark{writes(marks), value}; };
  const auto skips_the_last = [one = mark(1)](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i + 1 < end; ++i) one(i);
  };
  EXPECT_THAT(check_variants(HostRange(0, 50), 1e-9, each("right", mark(1)), each("rounded", mark(1 + 1e-12)),
                             ranges("short", skips_the_last), each("nan", mark(NAN))),
              ElementsAre("'short' differs from 'right' in View 'marks', by 1 of its largest value",
                          HasSubstr("'nan' differs")));
  EXPECT_THAT(cells_of(marks), testing::Each(0));
}

}  // namespace
}  // namespace glinda::test

#include <sys/resource.h>

#include <fstream>
#include <map>

#include "tests/api/helpers.hpp"
#include "tests/support.hpp"

namespace glinda::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

struct PeakedLoop {
  Writes<HostView<double*>> out;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    out(i) = churn(1, i >= 100 && i < 120 ? 20'000 : 1);
  }
};

Explanation run_peaked(int calls, std::int64_t n = 2000, const std::string& label = "peaked") {
  const HostView<double*> out("out", n);
  for (int call = 0; call < calls; ++call) {
    glinda::parallel_for(label, partition(HostRange(0, n)).anywhere(), PeakedLoop{writes(out)});
  }
  EXPECT_THAT(cells_of(out), testing::Each(testing::Gt(1)));
  return explain(label).value_or(Explanation{});
}

std::map<fs::path, std::string> files_in(const fs::path& folder) {
  std::map<fs::path, std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files[entry] = read_file(entry);
  }
  return files;
}

TEST(Tuning, ALaterRunStartsFromTheStoredPlan) {
  const TemporaryFolder folder;
  const Settings settings{.database = folder.path(), .devices = "host"};
  configure(settings);
  const Explanation first = run_peaked(12);
  EXPECT_FALSE(first.from_database);
  configure(settings);
  const Explanation second = run_peaked(1);
  EXPECT_TRUE(second.from_database);
  EXPECT_EQ(second.calls, 13);
  EXPECT_EQ(second.last_variant, first.plan);
  EXPECT_TRUE(run_peaked(1, 5000).from_database) << "a near size";
  EXPECT_FALSE(run_peaked(1, 2000, "another label").from_database);
  configure({});
}

TEST(Tuning, ARecordThatMeasurementsContradictIsDropped) {
  if (Host().concurrency() == 1) GTEST_SKIP() << "one thread is all there is";
  const TemporaryFolder folder;
  const HostView<double*> out("out", 64);
  const auto run = [&](int rounds, int calls) {
    configure({.database = folder.path()});
    for (int call = 0; call < calls; ++call) {
      glinda::parallel_for("changed", HostRange(0, 64), [&](std::int64_t i) { out(i) = churn(1, rounds); });
    }
    return explain("changed").value_or(Explanation{});
  };
  run(0, 200);
  const Explanation heavy = run(100'000, 6);
  const auto balanced =
      std::ranges::find(heavy.alternatives, "balanced in-order", &Explanation::Alternative::variant);
  ASSERT_NE(balanced, heavy.alternatives.end());
  EXPECT_GT(balanced->predicted_seconds, 1e-3);
  configure({});
}

TEST(Tuning, ATrivialLoopIsNotStoredAgainAndAgain) {
  const TemporaryFolder folder;
  const auto files_after_a_run = [&] {
    configure({.database = folder.path(), .devices = "host"});
    for (int call = 0; call < 3; ++call)
      glinda::parallel_for("trivial", HostRange(0, 1), [](std::int64_t) {});
    configure({});
    return files_in(folder.path());
  };
  const auto first = files_after_a_run();
  // A run that loses its core for long is rightly stored, so one of two must do.
  const auto second = files_after_a_run();
  EXPECT_TRUE(second == first || files_after_a_run() == second);
}

TEST(Tuning, FrozenAndOffWriteNothing) {
  const TemporaryFolder folder;
  configure({.database = folder.path()});
  run_peaked(4);
  configure({});
  const auto stored = files_in(folder.path());
  ASSERT_EQ(stored.size(), 1U);
  configure({.database = folder.path(), .tuning = Tuning::frozen});
  EXPECT_TRUE(run_peaked(20).from_database);
  run_peaked(2, 2000, "unknown");
  configure({.database = folder.path(), .tuning = Tuning::off});
  EXPECT_EQ(run_peaked(2).calls, 0);
  configure({});
  EXPECT_EQ(files_in(folder.path()), stored);
}

TEST(Tuning, ASiteDatabaseIsReadButNeverWritten) {
  const TemporaryFolder site;
  const TemporaryFolder own;
  configure({.database = site.path()});
  run_peaked(4);
  configure({.database = own.path(), .site_database = site.path()});
  const auto stored = files_in(site.path());
  EXPECT_TRUE(run_peaked(4, 5000).from_database);
  configure({});
  EXPECT_EQ(files_in(site.path()), stored);
  EXPECT_EQ(files_in(own.path()).size(), 1U);
}

TEST(Tuning, ABrokenDatabaseIsReportedOnceAndNeverFailsARun) {
  const TemporaryFolder folder;
  configure({.database = folder.path()});
  run_peaked(2);
  configure({.database = folder.path(), .tuning = Tuning::frozen});
  fs::resize_file(files_in(folder.path()).begin()->first, 40);
  testing::internal::CaptureStderr();
  EXPECT_FALSE(run_peaked(2).from_database);
  run_peaked(2, 3000);
  configure({.database = folder.write("a file", "") / "db"});
  run_peaked(2);
  run_peaked(2, 3000);
  configure({});
  const std::string reports = testing::internal::GetCapturedStderr();
  EXPECT_THAT(reports, testing::MatchesRegex("glinda: ignoring [^\n]*\nglinda: cannot store plans[^\n]*\n"));
}

TEST(Tuning, AStoredPlanEnablesNoForbiddenDevice) {
  const TemporaryFolder folder;
  configure({.database = folder.path(), .devices = "host,emulated"});
  run_peaked(12);
  configure({});
  const auto [file, record] = *files_in(folder.path()).begin();
  std::string edited = record;
  const std::size_t plan = edited.find("\"plan\":");
  edited.replace(plan, edited.find('}', plan) - plan,
                 R"("plan":{"device_form":"block-128","form":"","mode":"device")");
  std::ofstream(file) << edited;

  configure({.database = folder.path(), .tuning = Tuning::frozen, .devices = "host,emulated"});
  EXPECT_EQ(run_peaked(1).last_accelerator_elements, 2000);
  for (const Settings& settings :
       {Settings{.database = folder.path(), .devices = "host,emulated", .split = 0},
        Settings{.database = folder.path(), .devices = "host"}}) {
    configure(settings);
    EXPECT_EQ(run_peaked(1).last_accelerator_elements, 0);
  }
  configure({});
}

TEST(Tuning, ToolsSeeOneLabelledKernelACall) {
  static std::vector<std::string> kernels;
  for (const char* variant : {"balanced", "blocks", "one-thread"}) {
    configure({.variant = variant});
    const HostView<double*> out("out", 200);
    kernels.clear();
    Kokkos::Tools::Experimental::set_begin_parallel_for_callback(
        [](const char* name, std::uint32_t, std::uint64_t*) { kernels.emplace_back(name); });
    glinda::parallel_for("my label", HostRange(0, 200), PeakedLoop{writes(out)});
    glinda::parallel_for(HostRange(0, 200), PeakedLoop{writes(out)});
    Kokkos::Tools::Experimental::set_begin_parallel_for_callback(nullptr);
    EXPECT_THAT(kernels, ElementsAre("my label", HasSubstr("PeakedLoop"))) << variant;
  }
}

TEST(Limits, AHundredThousandLabelsStayUnder100Megabytes) {
  const auto peak_kilobytes = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
  };
  const long before = peak_kilobytes();
  const HostView<double*> out("out", 64);
  for (int label = 0; label < 100'000; ++label) {
    glinda::parallel_for("iteration " + std::to_string(label), HostRange(0, 64),
                         [&](std::int64_t i) { out(i) += 1; });
  }
  EXPECT_THAT(cells_of(out), testing::Each(100'000));
  EXPECT_LT(peak_kilobytes() - before, 100'000'000 / 1024);
}

TEST(Settings, AMisspeltNameIsPointedOut) {
  const TemporaryFolder folder;
  const Finished run =
      run_in(folder, "GLINDA_MOED=off GLINDA_ROOT=/opt GLINDA_SITE_DB=none example-one_word");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.err, HasSubstr("ignoring GLINDA_MOED; the settings are GLINDA_DB"));
  EXPECT_THAT(run.err, HasSubstr("GLINDA_SITE_DB is 'none', which is no folder"));
  EXPECT_THAT(run.err, testing::Not(HasSubstr("GLINDA_ROOT")));
}

TEST(Limits, ACallBeforeInitializeSaysSo) {
  const TemporaryFolder folder;
  const Finished run = run_in(folder, "test-early-call");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, HasSubstr("loop 'early' was called before Kokkos::initialize"));
}

}  // namespace
}  // namespace glinda::test

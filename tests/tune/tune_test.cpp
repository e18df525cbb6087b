#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support.hpp"
#include "tuning-db/database.hpp"
#include "tuning-db/format.hpp"

namespace glinda::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Tune : public testing::Test {
 protected:
  /// A peak among a million elements that took 1.048 s on one core, and that may run anywhere.
  fs::path store(const std::string& label, std::int64_t calls = 10) {
    db::Record record;
    record.key = {.program = "app", .label = label, .threads = 2};
    record.elements = 1'000'016;
    record.calls = calls;
    record.profile = CostProfile({{{0, 16}, 3e-3}, {{16, 1'000'016}, 1e-6}});
    record.anywhere = true;
    record.plan = {Mode::balanced, "in-order"};
    record.baseline = {Mode::blocks, "in-order"};
    record.ratings = {{record.plan, 0.524, 0.53, 5},
                      {record.baseline, 0.548, 0.583, 2},
                      {{Mode::one_thread, "in-order"}, 1.048}};
    record.timeline.activities = {{0, false, 0, 0.52}, {1, false, 0.01, 0.51}};
    const db::Database database(folder / "db", [](const std::string& problem) { ADD_FAILURE() << problem; });
    database.store(record);
    return database.file_of(record.key, db::size_class(record.elements));
  }

  Finished tune(const std::string& arguments) { return run_in(folder, "glinda-tune " + arguments); }

  json query(const std::string& arguments) {
    const Finished run = tune(arguments);
    EXPECT_EQ(run.status, 0) << run.err;
    return json::parse(run.out);
  }

  void expect_refused(const std::string& arguments, const std::string& cause, int status = 1) {
    const Finished run = tune(arguments);
    EXPECT_EQ(run.status, status) << arguments;
    EXPECT_THAT(run.err, HasSubstr(cause));
  }

  TemporaryFolder folder;
};

TEST_F(Tune, ListsAndShows) {
  EXPECT_EQ(query("list --json"), json::array());
  store("b\033[2J");
  store("a");
  EXPECT_EQ(query("list --json")[0]["label"], "a");
  EXPECT_EQ(query("list --json")[0]["kokkos_seconds"], 0.583);
  EXPECT_THAT(tune("list").out,
              AllOf(HasSubstr("balanced in-order"), HasSubstr("1.10x"), Not(HasSubstr("\033"))));
  EXPECT_THAT(tune("show a").out,
              AllOf(HasSubstr("took 1.10 times as long"), HasSubstr("not tried: should take 2.00 times")));
  EXPECT_EQ(query("show a --json")[0]["variants"].size(), 3U);
  expect_refused("show c", "no loop is labelled 'c'");
  expect_refused("lst", "--help", 2);
  expect_refused("run --budget soon -- true", "--budget", 2);
}

TEST_F(Tune, QueriesNeedNoGpuDriver) {
  EXPECT_THAT(run_in(folder, "ldd \"$(command -v glinda-tune)\"").out,
              AllOf(HasSubstr("libc."), Not(HasSubstr("cuda"))));
}

TEST_F(Tune, ExportsAndImports) {
  const fs::path file = store("a");
  store("b");
  const std::string record = read_file(file);
  ASSERT_EQ(tune("export -o plans.json").status, 0);
  fs::remove(file);
  store("b", 99);
  EXPECT_EQ(query("import plans.json --json"), json({{"imported", 1}, {"kept", 1}}));
  EXPECT_EQ(read_file(file), record);
  EXPECT_EQ(query("import plans.json --replace --json")["imported"], 2);

  json plans = json::parse(read_file(folder / "plans.json"));
  plans[1]["profile"][0][0] = 2'000'000;
  folder.write("overlapping.json", plans.dump());
  expect_refused("import overlapping.json --db other", "record 2: its profile's segments are out of order");
  EXPECT_FALSE(exists(folder / "other"));
  folder.write("deep.json", std::string(100'000, '[') + std::string(100'000, ']'));
  expect_refused("import deep.json", "nested too deeply");
  expect_refused("import missing.json", "No such file");
}

TEST_F(Tune, PrunesOnlyWhatItIsToldTo) {
  const fs::path fresh = store("fresh");
  const fs::path old = store("old");
  const fs::path damaged = store("damaged");
  const fs::path newer =
      folder.write(fs::relative(store("newer"), folder.path()).string(), R"({"glinda_format": 7})");
  const fs::path foreign = folder.write("db/notes/1.json", "mine");
  fs::resize_file(damaged, 10);
  fs::last_write_time(old, fs::file_time_type::clock::now() - std::chrono::hours(100));
  EXPECT_EQ(query("prune --all --dry-run --json").size(), 3U);
  EXPECT_EQ(query("prune --json")[0]["file"], damaged.string());
  EXPECT_TRUE(exists(old));
  EXPECT_EQ(query("prune --older-than 4d --json").size(), 1U);
  EXPECT_TRUE(exists(fresh));
  EXPECT_EQ(query("prune --all --json").size(), 1U);
  EXPECT_TRUE(exists(newer) && exists(foreign));
}

TEST_F(Tune, SimulatesAnotherMachine) {
  store("a");
  folder.write("host.json", R"({"threads": 4, "launch_seconds": 0, "core_speed": 2})");
  const json on_host = query("simulate --machine host.json --json")[0];
  EXPECT_EQ(on_host["plan"], "balanced");
  EXPECT_NEAR(on_host["seconds"], 1.048 / 8, 1e-9);
  folder.write("gpu.json", R"({"threads": 16, "accelerator": {"throughput": 100, "latency": 30}})");
  const json with_gpu = query("simulate --machine gpu.json a --json")[0];
  EXPECT_EQ(with_gpu["plan"], "split");
  EXPECT_NEAR(with_gpu["seconds"], 1.048 / 116, 2e-4);
  folder.write("typo.json", R"({"threads": 4, "corespeed": 2})");
  expect_refused("simulate --machine typo.json", "unknown field \"corespeed\"");
  folder.write("zero.json", R"({"threads": 0})");
  expect_refused("simulate --machine zero.json", "\"threads\": a number from 1");
}

TEST_F(Tune, SimulatesSeveralAccelerators) {
  store("a");
  folder.write("gpus.json",
               R"({"threads": 16, "accelerator": [{"throughput": 40, "count": 2}, {"throughput": 20}]})");
  EXPECT_NEAR(query("simulate --machine gpus.json --json")[0]["seconds"], 1.048 / 116, 5e-4);
}

TEST_F(Tune, FindsTheCheapestNodesThatMeetADeadline) {
  store("a");
  folder.write("c.json", R"({"latency_seconds": 0, "nodes": [
      {"name": "old", "count": 3, "price_per_hour": 1, "threads": 4, "launch_seconds": 0},
      {"name": "new\u001b", "count": 2, "price_per_hour": 4, "threads": 4, "launch_seconds": 0, "core_speed": 2}]})");
  // An hour of 3,600 calls needs 1.048 old cores, so 4 minutes need 15.72: three old nodes and a new one.
  const json loop = query("simulate --cluster c.json --calls 3600 --deadline 4m --json")[0];
  EXPECT_EQ(loop["choices"].size(), 11U);
  EXPECT_EQ(loop["cheapest"]["nodes"], json({{"old", 3}, {"new\033", 1}}));
  EXPECT_NEAR(loop["cheapest"]["seconds"], 3600 * 1.048 / 20, 2);
  EXPECT_NEAR(loop["cheapest"]["cost"], 7 * 1.048 / 20, 0.004);
  EXPECT_THAT(tune("simulate --cluster c.json --calls 3600 --deadline 4m").out,
              AllOf(HasSubstr("Simulated"), HasSubstr("Cheapest within 240 s: 3 x old + 1 x new?")));
  EXPECT_THAT(tune("simulate --cluster c.json --deadline 1ms").out,
              HasSubstr("No choice ends within 0.001 s. Fastest: 3 x old + 2 x"));
}

TEST_F(Tune, RefusesAWrongCluster) {
  for (const auto& [nodes, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "a list of 1 to 8 kinds"},
           {R"({"count": 2, "threads": 4})", "node kind 1 needs \"price_per_hour\""},
           {R"({"count": 2.5, "price_per_hour": 1, "threads": 4})", "a whole number for \"count\""},
           {R"({"count": 0, "price_per_hour": 1, "threads": 4})", "1 to 16384 nodes in all"},
           {R"({"count": 1, "price_per_hour": 1, "threads": 4, "gpu": 1})", "unknown field \"gpu\""},
           {R"({"name": "a", "count": 1, "price_per_hour": 1, "threads": 4}, {"name": "a"})",
            "are named \"a\""},
       }) {
    folder.write("c.json", R"({"nodes": [)" + nodes + "]}");
    expect_refused("simulate --cluster c.json", cause);
  }
  expect_refused("simulate --machine c.json", "give it with --cluster");
  expect_refused("simulate --machine c.json --deadline 1h", "--cluster", 2);
  expect_refused("simulate", "--machine or --cluster", 2);
}

TEST_F(Tune, MeasuresAMachineThatItCanSimulate) {
  store("a");
  const Finished run = run_in(folder,
                              "GLINDA_DEVICES=host,emulated,emulated glinda-tune devices --json >m.json && "
                              "glinda-tune simulate --machine m.json");
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("and emulated + emulated"));
}

TEST_F(Tune, TheReportDrawsOfflineAndKeepsLabelsText) {
  store("</script><img src=x><b>bold");
  ASSERT_EQ(tune("report -o report.html --trace trace.json").status, 0);
  EXPECT_EQ(json::parse(read_file(folder / "trace.json"))["traceEvents"].back()["dur"], 510'000);
  if (run_in(folder, "command -v chromium").status != 0) GTEST_SKIP() << "no chromium";
  const Finished page = run_in(
      folder,
      "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
      "--disable-component-update --disable-sync --user-data-dir=browser "
      "$([ \"$(id -u)\" = 0 ] && echo --no-sandbox) --dump-dom \"file://$PWD/report.html\"");
  const std::string drawn = page.out.substr(page.out.rfind("</script>"));
  EXPECT_THAT(page.out, HasSubstr("Showing 1 of 1 records"));
  EXPECT_THAT(drawn, AllOf(HasSubstr("<h2>&lt;/script&gt;&lt;img"), Not(HasSubstr("<img")),
                           testing::ContainsRegex("(<canvas[^>]* width=.*){3}")));
}

TEST_F(Tune, RunTimesEveryLoopBesideKokkos) {
  const Finished run = tune("run --budget 2s --json -- example-one_word");
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.err, AllOf(HasSubstr("side effects"), HasSubstr("a usable plan for 'divisors' is stored")));
  const json loops = json::parse(run.out);
  ASSERT_EQ(loops.size(), 3U);
  for (const json& loop : loops) EXPECT_GT(loop["calls"], 1);
  EXPECT_EQ(query("list --json"), loops);
}

TEST_F(Tune, RunReportsAProgramThatCannotBeTuned) {
  expect_refused("run -- ./missing", "cannot run ./missing");
  expect_refused("run -- sh -c 'exit 3'", "failed with status 3");
  expect_refused("run -- touch 'a;b $(c)'", "stored no plan");
  EXPECT_TRUE(exists(folder / "a;b $(c)"));
}

TEST_F(Tune, AnInterruptedRunKeepsWhatItLearnt) {
  const Finished run =
      tune("run --budget 1h -- sh -c 'example-one_word && kill -INT $PPID && exec sleep 100'");
  EXPECT_EQ(run.status, 130);
  EXPECT_THAT(run.out, HasSubstr("divisors"));
  EXPECT_EQ(query("list --json").size(), 3U);
}

TEST_F(Tune, AKilledJobKeepsItsPlans) {
  run_in(folder,
         "test-endless-program & until [ -n \"$(find db -name '*.json')\" ]; do sleep 0.05; done; kill -KILL "
         "$!; wait");
  EXPECT_EQ(query("list --json")[0]["label"], "endless");
}

TEST_F(Tune, DiscoverFindsTheIdleKernel) {
  const Finished run = run_in(folder, "OMP_NUM_THREADS=2 glinda-tune discover --json -- test-plain-program");
  ASSERT_EQ(run.status, 0) << run.err;
  std::map<std::string, json> kernels;
  for (const json& kernel : json::parse(run.out)) kernels[kernel["label"]] = kernel;
  if (kernels.at("skewed")["advice"] == "idling shows only with OpenMP")
    GTEST_SKIP() << "this Kokkos has no OpenMP";
  EXPECT_NEAR(kernels.at("skewed")["idle_share"], 0.5, 0.05);
  EXPECT_EQ(kernels.at("skewed")["wrap"], true);
  EXPECT_LT(kernels.at("even")["idle_share"], 0.35);
  expect_refused("discover -- true", "showed no kernels");
}

}  // namespace
}  // namespace glinda::test

#include "tuning-db/database.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <map>
#include <random>
#include <thread>

#include "tests/support.hpp"
#include "tuning-db/format.hpp"

namespace glinda::db {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

Record record_of(const std::string& label, std::int64_t elements = 1000, std::int64_t calls = 1) {
  Record record;
  record.key.label = label;
  record.elements = elements;
  record.calls = calls;
  record.profile = CostProfile({{{0, 1}, 1e-3}, {{1, elements}, 1e-6}});
  return record;
}

class DatabaseTest : public testing::Test {
 protected:
  test::TemporaryFolder folder;
  std::vector<std::string> reports;
  Database database{folder / "db", [this](const std::string& problem) { reports.push_back(problem); }};
  Record record = record_of("loop");
  fs::path file = database.file_of(record.key, size_class(record.elements));
};

// The sample is never regenerated: every later release must find it under its name, and read all of it.
TEST(Format, ReadsTheSampleOfVersionOne) {
  const Key key{"solver",   "trace", "7Stepper", "12.2.0 avx2", "3.4.1 OpenMP", "x86_64 25 1 AMD EPYC",
                "emulated", 2};
  const Database database(fs::path(GLINDA_SOURCE_DIR) / "tests/core/database-v1",
                          [](const std::string& problem) { FAIL() << problem; });
  const std::optional<Record> record = database.find(key, 20'000);
  ASSERT_TRUE(record) << database.file_of(key, 15);
  EXPECT_EQ(record->elements, 20'000);
  EXPECT_EQ(record->calls, 12);
  EXPECT_DOUBLE_EQ(record->profile.load().work, 19'960 * 2e-8 + 40 * 1e-4);
  EXPECT_EQ(record->launch_seconds, 2e-6);
  EXPECT_EQ(record->scalar_ratio, 2.5);
  EXPECT_THAT(record->device, testing::FieldsAre(2e-5, 0.5, 1.5, 2e-10, 1.25, 4e-5));
  EXPECT_EQ(to_string(record->plan), "split lanes + refill");
  EXPECT_THAT(record->ratings,
              ElementsAre(testing::FieldsAre(record->plan, 0.0019, 0.002, 9),
                          testing::FieldsAre(NamedVariant{Mode::one_thread, "lanes", ""}, 0.0044, 0, 0)));
  EXPECT_TRUE(record->anywhere);
  EXPECT_EQ(record->traffic, (Traffic{0, 800'000, 100, 200, 0, 40, 480'000}));
  EXPECT_EQ(to_string(record->baseline), "blocks scalar");
  EXPECT_THAT(record->timeline.activities, ElementsAre(testing::FieldsAre(0, false, 1e-5, 0.0019),
                                                       testing::FieldsAre(-1, true, 3e-5, 2e-4)));
  EXPECT_THAT(record->timeline.accelerator_ranges, ElementsAre(Range{5040, 20'000}));
}

TEST_F(DatabaseTest, FindsTheNearestSizeOfTheSameKey) {
  ASSERT_TRUE(database.store(record_of("loop", 1000)));
  ASSERT_TRUE(database.store(record_of("loop", 30'000)));
  EXPECT_EQ(encode(*database.find(record.key, 1000)), encode(record));
  EXPECT_EQ(database.find(record.key, 9000)->elements, 30'000);
  EXPECT_FALSE(database.find(record.key, 10'000'000));
  Key other_hardware = record.key;
  other_hardware.cpu = "other";
  EXPECT_FALSE(database.find(other_hardware, 1000));
  EXPECT_THAT(reports, testing::IsEmpty());
}

TEST_F(DatabaseTest, AnyLabelStaysInsideTheFolder) {
  const std::vector<std::string> labels{
      "../x", "/etc/x", "", ".", std::string("a\0b", 3), "\xFF\xFE", std::string(5000, 'x')};
  for (const std::string& label : labels) {
    ASSERT_TRUE(database.store(record_of(label)));
    EXPECT_TRUE(database.find(record_of(label).key, 1000));
  }
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / "db"), {}), std::ssize(labels));
}

TEST_F(DatabaseTest, ADamagedFileIsAMissAndIsThenReplaced) {
  const std::string good = encode(record);
  const auto with = [&](const std::string& from, const std::string& to) {
    return std::string(good).replace(good.find(from), from.size(), to);
  };
  for (const std::string& text :
       {std::string(), good.substr(0, good.size() / 2), std::string("\x89PNG"), std::string("[1,2]"),
        std::string(100'000, '['), encode(record_of("another loop")), with("[1000,", "[999,"),
        with("[1,0.001]", "[1001,0.001]"), with("[1,0.001]", "[1,-1]"), with("\"balanced\"", "\"magic\""),
        with("\"throughput\":1.0", "\"throughput\":0"), with("\"calls\":1", "\"calls\":1e300")}) {
    ASSERT_TRUE(database.store(record));
    std::ofstream(file) << text;
    reports.clear();
    EXPECT_FALSE(database.find(record.key, 1000)) << text.substr(0, 500);
    EXPECT_THAT(reports, ElementsAre(HasSubstr(file.string())));
  }
}

TEST_F(DatabaseTest, AReplacedFileKeepsItsPermissions) {
  ASSERT_TRUE(database.store(record));
  fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
  ASSERT_TRUE(database.store(record));
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(DatabaseTest, ANewerFormatIsLeftUntouched) {
  const std::string newer = R"({"glinda_format": 2, "something": "new"})";
  folder.write(fs::relative(file, folder.path()).string(), newer);
  EXPECT_FALSE(database.find(record.key, 1000));
  EXPECT_FALSE(database.store(record));
  EXPECT_EQ(test::read_file(file), newer);
}

TEST_F(DatabaseTest, AFullDiskLeavesTheOldRecord) {
  ASSERT_TRUE(database.store(record));
  const pid_t child = fork();
  if (child == 0) {
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit tiny{100, 100};
    setrlimit(RLIMIT_FSIZE, &tiny);
    _exit(!database.store(record_of("loop", 1000, 2)) && reports.size() == 1 ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(database.find(record.key, 1000)->calls, 1);
  EXPECT_EQ(std::distance(fs::directory_iterator(file.parent_path()), {}), 1);
}

struct Receipt {
  std::int64_t writer = 0;
  std::int64_t calls = 0;
};

/// Stores its own record and a shared one again and again, and sends a receipt for each of its own.
pid_t start_writer(const Database& database, std::int64_t writer, int receipts) {
  const pid_t child = fork();
  if (child != 0) return child;
  for (Receipt receipt{writer, 1}; receipt.calls < 100; ++receipt.calls) {
    database.store(record_of("shared", 1000, receipt.calls));
    if (!database.store(record_of(std::to_string(writer), 1000, receipt.calls))) continue;
    if (write(receipts, &receipt, sizeof(receipt)) != sizeof(receipt)) break;
  }
  _exit(0);
}

TEST_F(DatabaseTest, Survives32WritersAnd200Kills) {
  std::array<int, 2> receipts{};
  ASSERT_EQ(pipe(receipts.data()), 0);
  std::map<std::int64_t, std::int64_t> reported;
  std::vector<pid_t> writers(32);
  const auto stop = [](pid_t writer) {
    kill(writer, SIGKILL);
    waitpid(writer, nullptr, 0);
  };
  std::mt19937 random(5);
  for (int writer = 0; writer < 32; ++writer) writers[writer] = start_writer(database, writer, receipts[1]);
  for (int round = 0; round < 200; ++round) {
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 3000));
    pid_t& victim = writers[random() % writers.size()];
    stop(victim);
    victim = start_writer(database, 32 + round, receipts[1]);
    database.find(record_of("shared").key, 1000);
  }
  std::ranges::for_each(writers, stop);
  close(receipts[1]);
  for (Receipt receipt; read(receipts[0], &receipt, sizeof(receipt)) == sizeof(receipt);)
    reported[receipt.writer] = receipt.calls;
  close(receipts[0]);

  EXPECT_GT(reported.size(), 10U);
  for (const auto& [writer, calls] : reported) {
    EXPECT_GE(database.find(record_of(std::to_string(writer)).key, 1000).value_or(Record{}).calls, calls);
  }
  for (const auto& entry : fs::recursive_directory_iterator(folder.path())) {
    if (entry.path().extension() != ".json") continue;
    EXPECT_NO_THROW(read_record(entry));
  }
  EXPECT_THAT(reports, testing::IsEmpty());
}

}  // namespace
}  // namespace glinda::db

#include <gmock/gmock.h>

#include <algorithm>

#include "tests/support.hpp"

namespace glinda::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view still_air = "height_m,sound_speed_m_s,wind_m_s\n0,340,0\n1000,340,0\n";

TEST(TraceCommand, WritesOneRowARayInLaunchOrder) {
  const TemporaryFolder folder;
  folder.write("air.csv", still_air);
  for (const std::string flag : {"", "--baseline"}) {
    const Finished run = run_in(
        folder, "glinda-acoustic trace --profile air.csv --source-height 170 --angles=45,-30,0.001 " + flag);
    EXPECT_EQ(run.status, 0) << run.err;
    EXPECT_EQ(run.out,
              "launch_deg,fate,range_m,time_s,turn_height_m\n45,top,,,\n-30,ground,294.44864,1,\n0.001,max_"
              "range,,,\n");
  }
}

TEST(TraceCommand, TheSecondProcessStartsFromTheFirstOnesPlan) {
  const TemporaryFolder folder;
  const std::string command = "glinda-acoustic trace --output rays.csv --picture rays.svg --compare";
  EXPECT_THAT(run_in(folder, command).err, Not(HasSubstr("from the tuning database")));
  const Finished second = run_in(folder, command);
  EXPECT_THAT(second.err, HasSubstr("2 calls, from the tuning database"));
  EXPECT_THAT(second.err, HasSubstr("speed-up:"));
  EXPECT_THAT(read_file(folder / "rays.svg"), HasSubstr("</svg>"));
}

TEST(TraceCommand, BadInputGetsOneLineAndLeavesTheOutputAlone) {
  const TemporaryFolder folder;
  folder.write("air.csv", still_air);
  folder.write("nan.csv", std::string(still_air) + "2000,nan,0\n");
  folder.write("gale.csv", std::string(still_air) + "2000,340,400\n");
  folder.write("rays.csv", "precious");
  for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
           {"--profile missing.csv", "missing.csv: No such file"},
           {"--profile .", "Is a directory"},
           {"--profile nan.csv", "line 4"},
           {"--profile gale.csv", "must be above the wind speed"},
           {"--profile rays.csv", "also the input"},
           {"--profile air.csv --source-height 1001", "outside the profile"},
           {"--source-height nan", "outside the profile"},
           {"--angles=nan", "not a finite number"},
           {"--azimuth inf", "not a finite number"},
           {"--max-range -5", "--max-range"},
           {"--picture no/such/folder.svg", "cannot write"},
           {"--no-such-option", "--no-such-option"},
       }) {
    const Finished run = run_in(folder, "glinda-acoustic trace --output rays.csv " + arguments);
    EXPECT_NE(run.status, 0) << arguments;
    EXPECT_THAT(run.err, HasSubstr(cause));
    EXPECT_EQ(std::ranges::count(run.err, '\n'), 1) << run.err;
    EXPECT_EQ(read_file(folder / "rays.csv"), "precious");
  }
}

TEST(TraceCommand, AMisspeltSettingListsTheValidOnes) {
  const TemporaryFolder folder;
  EXPECT_THAT(run_in(folder, "GLINDA_MODE=frozn glinda-acoustic trace").err,
              HasSubstr("adapt, frozen and off"));
  EXPECT_THAT(run_in(folder, "GLINDA_DEVICES=gpu glinda-acoustic trace").err,
              HasSubstr("valid devices are host"));
  EXPECT_THAT(run_in(folder, "GLINDA_SPLIT=2 glinda-acoustic trace").err, HasSubstr("from 0 to 1"));
  EXPECT_THAT(run_in(folder, "GLINDA_VARIANT=lane glinda-acoustic trace").err, HasSubstr(" lanes "));
}

TEST(TraceCommand, AMillionRaysFitIn200Megabytes) {
  const TemporaryFolder folder;
  const Finished run = run_in(
      folder,
      "glinda-acoustic trace --angles=-90:0:1000000 --max-range 3e4 --output rays.csv && wc -l <rays.csv");
  EXPECT_EQ(run.out, "1000001\n");
  if (run.err.find("cuda") == std::string::npos) {
    EXPECT_LT(run.peak_kilobytes, 200'000'000 / 1024);
  }
}

}  // namespace
}  // namespace glinda::test

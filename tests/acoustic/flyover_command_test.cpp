#include <gmock/gmock.h>

#include <algorithm>

#include "tests/acoustic/reference.hpp"
#include "tests/support.hpp"

namespace glinda::test {
namespace {

using testing::HasSubstr;

class FlyoverCommand : public testing::Test {
 protected:
  FlyoverCommand() { folder.write("hop.csv", "time_s,x_m,y_m,z_m\n0,-80,0,100\n2,80,0,100\n"); }

  Finished flyover(const std::string& arguments) const {
    return run_in(folder, "glinda-acoustic flyover " + arguments);
  }

  TemporaryFolder folder;
};

TEST_F(FlyoverCommand, FillsInAllThatIsNotGiven) {
  const Finished run = flyover("--trajectory hop.csv --eigenrays --bands");
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.err, HasSubstr("devices:  host"));
  EXPECT_THAT(run.out, HasSubstr("side 450 m"));
  for (const std::string name : {"rays", "history", "footprint"})
    EXPECT_THAT(read_file(folder / ("flyover/" + name + ".svg")), HasSubstr("</svg>"));
  Results levels(folder / "flyover/levels.csv", "sel_db");
  Results footprint(folder / "flyover/footprint.csv", "sel_db");
  EXPECT_NEAR(*footprint.value(footprint.size() / 2, "lamax_db"), *levels.value(0, "lamax_db"), 0.1);
  EXPECT_GT(*Results(folder / "flyover/history.csv", "la_db").value(0, "l10000_db"), 0);
  EXPECT_LT(*Results(folder / "flyover/eigenrays.csv", "miss_m").value(0, "miss_m"), 0.011);
}

TEST_F(FlyoverCommand, UnitsComeFromTheFiles) {
  folder.write("air.csv", "Height (ft);Temperature (\u00B0F)\n0;59\n9000;59\n");
  folder.write("hover.csv", "Time [s],X [km],Y [km],Altitude [ft]\n0,0.3048,0,1000\n10,0.3048,0,1000\n");
  folder.write("tone.csv", "frequency_khz,power_db\n1,130.992\n20,100\n");
  folder.write("mic.csv", "x_ft,y_ft,z_ft\n1000,0,0\n");
  const Finished run = flyover(
      "--profile air.csv --trajectory hover.csv --spectrum tone.csv --receivers mic.csv --ground rigid "
      "--no-absorption --no-pictures");
  EXPECT_THAT(run.err, HasSubstr("1 rows dropped"));
  // 120 dB at 1 m, 49.68 dB of spreading, and twice the pressure on the ground.
  EXPECT_THAT(read_file(folder / "flyover/levels.csv"), HasSubstr("\nR1,304.80,0.00,0.00,76.34,86.34,"));
}

TEST_F(FlyoverCommand, NamesStayText) {
  folder.write("mics.csv",
               "name,x_m,y_m\n=1+1,0,0\n# comment\n#2,5,5\n\"a,\"\"b\"\"\",0,50\n<b>#u & \xE9\x01,0,90\n");
  const Finished run = flyover("--trajectory hop.csv --receivers mics.csv");
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(read_file(folder / "flyover/levels.csv"),
              testing::AllOf(HasSubstr("\n\"'=1+1\","), HasSubstr("\n#2,"), HasSubstr("\n\"a,\"\"b\"\"\",")));
  EXPECT_THAT(read_file(folder / "flyover/history.svg"), HasSubstr("&#x3c;&#x62;&#x3e;&#x23;&#x75;"));
}

TEST_F(FlyoverCommand, BadInputGetsOneLineAndChangesNothing) {
  const std::string track = "time_s,x_m,y_m,z_m\n0,0,0,100\n";
  folder.write("back.csv", track + "5,1,0,100\n4,2,0,100\n");
  folder.write("fast.csv", track + "1,500,0,100\n");
  folder.write("high.csv", track + "100,0,0,9000\n");
  folder.write("long.csv", track + "1e7,0,0,100\n");
  folder.write("mine.csv", "name,x_m,y_m,z_m\nroof,0,0,9\ncellar,0,0,-2\n");
  folder.write("bare.csv", "name,x_m,y_m,z\nroof,0,0,9\n");
  folder.write("utm.csv", "x_m,y_m\n500000,5000000\n");
  folder.write("tone.csv", "frequency_hz,level_db\n440,100\n");
  folder.write("div.csv", track + "#DIV/0!,1,0,100\n9,2,0,100\n");
  folder.write("comma.csv", track + "50,\"1,200\",0,100\n");
  folder.write("air.csv", "a,b\n0,15\n900,10\n");
  for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
           {"--trajectory back.csv", "line 4: time runs backward"},
           {"--trajectory div.csv", "line 3: time_s is '#DIV/0!'"},
           {"--trajectory comma.csv", "thousands or decimals"},
           {"--trajectory fast.csv", "at 500 m/s"},
           {"--trajectory high.csv", "the profile ends 5000 m"},
           {"--trajectory long.csv", "limit of 200000 source positions"},
           {"--receivers mine.csv", "line 3: the receiver 'cellar' is under the ground"},
           {"--receivers bare.csv", "'z' names no known unit"},
           {"--receivers utm.csv", "share an origin"},
           {"--receiver-height -1", "under the ground"},
           {"--spectrum tone.csv", "440 Hz is not the middle"},
           {"--grid 0:1:5000,0:1:5000", "the limit is 4000000"},
           {"--grid 5:1:9,0:1:9", "FROM below TO"},
           {"--ground lava", "must be snow"},
           {"--time-step nan", "--time-step"},
           {"--profile air.csv", "--columns"},
           {"--profile air.csv --profile air.csv", "--profile-x"},
           {"--output hop.csv", "is a file"},
           {"--output no/such/folder", "cannot write"},
       }) {
    const Finished run = flyover(arguments);
    EXPECT_NE(run.status, 0) << arguments;
    EXPECT_THAT(run.err, HasSubstr(cause));
    EXPECT_EQ(std::ranges::count(run.err, '\n'), 1) << run.err;
    EXPECT_FALSE(exists(folder / "flyover"));
  }
}

TEST_F(FlyoverCommand, CtrlCLeavesTheOldOutput) {
  create_directory(folder / "flyover");
  folder.write("flyover/levels.csv", "precious");
  const Finished run =
      run_in(folder, "timeout -s INT 0.3 glinda-acoustic flyover --time-step 0.002; ls -A flyover");
  EXPECT_EQ(run.out, "levels.csv\n");
  EXPECT_EQ(read_file(folder / "flyover/levels.csv"), "precious");
}

}  // namespace
}  // namespace glinda::test

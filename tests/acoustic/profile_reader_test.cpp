#include "apps/acoustic/profile_reader.hpp"

#include <gmock/gmock.h>

#include "apps/acoustic/angles.hpp"
#include "tests/support.hpp"

namespace glinda::acoustic {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Profile read_text(std::string_view text, std::optional<double> azimuth_deg = {}) {
  const test::TemporaryFolder folder;
  return read_profile(folder.write("profile.csv", text), azimuth_deg);
}

TEST(ProfileReader, ReadsATableHoweverItWasSaved) {
  for (const std::string_view text : {
           "height_m,sound_speed_m_s,wind_m_s\n0,340.5,0\n1000,336,-2.5\n",
           "\xEF\xBB\xBFHeight (m),Sound Speed (m/s),WIND_M_S\r\n0,340.5,0\r\n\r\n1000,336,-2.5",
           "Night profile, site 4\n\nheight_m;sound_speed_m_s;wind_m_s\n0;340,5;0\n;;\n1000;336;-2,5\n",
           "wind_m_s\tnote\theight_m\tsound_speed_m_s\r+0\t\"a\tb\"\t0\t3.405e2\r\xE2\x88\x92"
           "2.5\t\t1000\t336\r",
           "# top first\n  height_m   sound_speed_m_s  wind_m_s\n  1000   336   -2.5\n# ground\n     0   "
           "340.5    0\n",
       }) {
    EXPECT_THAT(read_text(text).atmosphere, ElementsAre(FieldsAre(0, 340.5, 0), FieldsAre(1000, 336, -2.5)))
        << text;
  }
}

TEST(ProfileReader, NamesTheLineAndTheCause) {
  const std::string header = "height_m,sound_speed_m_s,wind_m_s\n0,340.5,0\n";
  for (const auto& [rows, cause] : std::vector<std::pair<std::string, std::string>>{
           {"10,NaN,0\n", "line 3: sound_speed_m_s is 'NaN'"},
           {"10,340\n", "line 3: wind_m_s is empty"},
           {"\n10,340,1,7\n", "line 4: it has 4 cells"},
           {"10,340,0\n5,340,0\n", "line 4: the height 5 m repeats or is out of order"},
           {"\"1,000\",340,0\n", "mixes points and commas"},
           {"10,\"340,0\n20,340,0\n", "line 3: a quote is never closed"},
       }) {
    const std::string text = header + rows;
    EXPECT_THAT([&] { read_text(text); }, ThrowsMessage<std::runtime_error>(HasSubstr(cause)));
  }
  EXPECT_THAT([] { read_text("z,c,u\n0,340,0\n"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("no header row with height_m")));
}

TEST(ProfileReader, ReadsAWyomingSounding) {
  const std::string sounding =
      "pressure_hPa,geopotential height_m,temperature_C,wind direction_degree,wind speed_m/s\n"
      "1000.0,   -7,     ,   ,    \n"
      " 959.0,  300, 15.0,270,10.0\n"
      " 950.0,  400, 15.0,   ,    \n"
      " 949.0,  398, 15.0,270,10.0\n"
      " 940.0,  500, 15.0,180,20.0\n";
  const auto level = [](double height, double wind) {
    return FieldsAre(height, testing::DoubleNear(340.297, 1e-3), testing::DoubleNear(wind, 1e-9));
  };
  const Profile east = read_text(sounding);
  EXPECT_THAT(east.atmosphere, ElementsAre(level(0, 10), level(100, 5), level(200, 0)));
  EXPECT_THAT(east.notes, ElementsAre(HasSubstr("line 2: dropped"), HasSubstr("line 5: dropped"),
                                      HasSubstr("line 4: no wind")));
  EXPECT_THAT(read_text(sounding, 0).atmosphere, ElementsAre(level(0, 0), level(100, 10), level(200, 20)));
}

TEST(ProfileReader, ReadsRealSoundings) {
  const auto file = test::data_file("atmospheres/wyoming_OUN_2023-05-22_12Z.csv");
  if (!exists(file)) GTEST_SKIP() << "no real soundings";
  const rays::Atmosphere atmosphere = read_profile(file, {}).atmosphere;
  EXPECT_EQ(atmosphere.size(), 256U);
  EXPECT_EQ(atmosphere.back().height_m, 34988 - 345);
  EXPECT_NEAR(atmosphere.front().sound_speed_m_s, 338.995471, 1e-5);
}

TEST(Angles, AreAListOrARange) {
  EXPECT_THAT(parse_angles("-80, 0.5,+5"), ElementsAre(-80, 0.5, 5));
  EXPECT_THAT(parse_angles("-1:1:5"), ElementsAre(-1, -0.5, 0, 0.5, 1));
  EXPECT_THAT(parse_angles("7:9:1"), ElementsAre(7));
  for (const char* text : {"", "1,,2", "nan", "91", "1:2", "1:2:0", "1:2:2.5", "0:1:1e12", "5deg"}) {
    EXPECT_THROW(parse_angles(text), std::runtime_error) << text;
  }
}

}  // namespace
}  // namespace glinda::acoustic

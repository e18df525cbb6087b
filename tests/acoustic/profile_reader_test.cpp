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

Profile profile_in(std::string_view text, std::optional<double> azimuth_deg = {}) {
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
    EXPECT_THAT(profile_in(text).atmosphere,
                ElementsAre(FieldsAre(0, 340.5, 0, 0), FieldsAre(1000, 336, -2.5, 0)))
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
    EXPECT_THAT([&] { profile_in(text); }, ThrowsMessage<std::runtime_error>(HasSubstr(cause)));
  }
  EXPECT_THAT([] { profile_in("z,c,u\n0,340,0\n"); },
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
    return FieldsAre(height, testing::DoubleNear(340.297, 1e-3), testing::DoubleNear(wind, 1e-9), 0);
  };
  const Profile east = profile_in(sounding);
  EXPECT_THAT(east.atmosphere, ElementsAre(level(0, 10), level(100, 5), level(200, 0)));
  EXPECT_THAT(east.notes, ElementsAre(HasSubstr("line 2: dropped"), HasSubstr("line 5: dropped"),
                                      HasSubstr("line 4: no wind"), HasSubstr("the ground is at 300 m")));
  EXPECT_THAT(profile_in(sounding, 0).atmosphere, ElementsAre(level(0, 0), level(100, 10), level(200, 20)));
}

TEST(ProfileReader, ReadsRealSoundings) {
  const auto file = test::data_file("atmospheres/wyoming_OUN_2023-05-22_12Z.csv");
  if (!exists(file)) GTEST_SKIP() << "no real soundings";
  const rays::Atmosphere atmosphere = read_profile(file, {}).atmosphere;
  EXPECT_EQ(atmosphere.size(), 256U);
  EXPECT_EQ(atmosphere.back().height_m, 34988 - 345);
  EXPECT_NEAR(atmosphere.front().sound_speed_m_s, 338.995471, 1e-5);
}

flyover::Weather weather_in(std::string_view text, const std::vector<std::string>& columns = {}) {
  const test::TemporaryFolder folder;
  return read_sounding(folder.write("profile", text), columns).weather;
}

TEST(ProfileReader, ReadsOneAtmosphereInEveryForm) {
  const std::string listing =
      "-------------------------------------------------\n"
      "   PRES   HGHT   TEMP   DWPT   RELH   DRCT   SKNT\n"
      "    hPa     m      C      C      %    deg   knot\n"
      "-------------------------------------------------\n"
      " 1000.0     -7\n"
      "  950.0    500   15.0                 270     10\n"
      "  900.0   1000   10.0    3.0     60    180     20";
  const std::string aligned = std::string(listing).replace(listing.find("270     10"), 10, " 270     10");
  for (const flyover::Weather& weather : {
           weather_in("Station 1 at noon\n\n" + aligned),
           weather_in("<HTML>\r\n<H2>Station 1</H2>\r\n<PRE>\r\n" + aligned +
                      "</PRE><H3>Indices</H3><PRE>\n  Showalter index: 1.5\n</PRE>"),
           weather_in("# NCPA\n#% 0, Z0, km, 0.5\n#% 1, Z, km\n#% 2, V, m/s\n#% 3, U, m/s\n#% 4, P, mbar\n#% "
                      "5, T, degK\n"
                      "0.0 9 9 1000 293.15\n0.5 0 5.14444 950 288.15\n1.0 10.28889 0 900 283.15\n"),
           weather_in("Altitude (m),Temp (degC),Wind speed (km/h),Wind direction,P "
                      "(Pa)\n1000,10,37.04,180,9e4\n500,15,18.52,270,95000\n"),
           weather_in("z T x u v p\n0 59 7 10 0 95\n500 50 7 0 20 90\n",
                      {"z_m", "t_f", "skip", "u_kt", "v_kt", "p_kpa"}),
       }) {
    const auto near = [](double value) { return testing::DoubleNear(value, 1e-3); };
    EXPECT_THAT(weather,
                ElementsAre(FieldsAre(0, near(340.297), near(5.1444), near(0), testing::_, near(95)),
                            FieldsAre(500, near(337.332), near(0), near(10.2889), testing::_, near(90))));
  }
  EXPECT_THAT([&] { weather_in(listing); },
              ThrowsMessage<std::runtime_error>(HasSubstr("line 6: its values do not line up")));
  EXPECT_THAT([&] { weather_in(aligned + "\n" + aligned); },
              ThrowsMessage<std::runtime_error>(HasSubstr("a second sounding")));
}

TEST(ProfileReader, NeverGuessesAUnitOrAWind) {
  for (const char* text : {"0 288 1 1\n900 280 2 2\n", "height,temperature\n0,15\n900,10\n",
                           "z_m,t_c,wind speed,wind direction\n0,15,1,1\n900,10,2,2\n",
                           "z_m,t_c,u_furlongs,v_furlongs\n0,15,1,1\n900,10,2,2\n",
                           "z_m,t_c,u_m_s\n0,15,1\n900,10,2\n", "z_m,t_c,breeze\n0,15,1\n900,10,2\n"}) {
    EXPECT_THAT([&] { weather_in(text); }, ThrowsMessage<std::runtime_error>(HasSubstr("--columns"))) << text;
  }
  EXPECT_THAT([] { weather_in("z_m,t_k\n0,15\n900,10\n"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("line 2: t_k is 15")));
}

TEST(ProfileReader, BothFormsOfARealAscentAgreeWithinTheirRounding) {
  for (const std::string ascent : {"1999-05-04_00Z", "2023-05-22_12Z"}) {
    const std::string name = test::data_file("atmospheres/wyoming_OUN_" + ascent).string();
    if (!std::filesystem::exists(name + ".txt")) GTEST_SKIP() << "no real soundings";
    const flyover::Weather text = read_sounding(name + ".txt").weather;
    const flyover::Weather csv = read_sounding(name + ".csv").weather;
    ASSERT_EQ(text.size(), csv.size());
    for (std::size_t i = 0; i < csv.size(); ++i) {
      EXPECT_NEAR(text[i].height_m, csv[i].height_m, 1);
      EXPECT_NEAR(text[i].sound_speed_m_s, csv[i].sound_speed_m_s, 0.08);
      EXPECT_LT(std::hypot(text[i].east_m_s - csv[i].east_m_s, text[i].north_m_s - csv[i].north_m_s), 0.31)
          << ascent << " " << i;
    }
  }
}

TEST(ProfileReader, ReadsARealG2sProfile) {
  const auto file = test::data_file("atmospheres/G2S_example.met");
  if (!exists(file)) GTEST_SKIP() << "no real profile";
  const flyover::Weather weather = read_sounding(file).weather;
  EXPECT_EQ(weather.size(), 901U);
  EXPECT_THAT(weather[1], FieldsAre(200, testing::DoubleNear(342.428, 1e-3), -0.37106, 0.14152, 70,
                                    testing::DoubleEq(99.671)));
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

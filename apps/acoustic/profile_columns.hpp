#pragma once

#include "apps/acoustic/quantity.hpp"
#include "kernels/flyover/weather.hpp"

namespace glinda::acoustic {
namespace quantities {

inline const std::vector<Unit> speed_units{
    {{"ms", "mps", "ms1", "msec"}}, {{"kt", "kts", "kn", "knot", "knots"}, 1852.0 / 3600},
    {{"kmh", "kph"}, 1 / 3.6},      {{"mph"}, 0.44704},
    {{"fts", "fps"}, 0.3048},       {{"kms"}, 1000}};
inline const std::vector<Unit> temperature_units{{{"k", "degk", "kelvin"}},
                                                 {{"c", "degc", "celsius"}, 1, flyover::zero_celsius_k},
                                                 {{"f", "degf", "fahrenheit"}, 1 / 1.8, 459.67 / 1.8}};

inline const Quantity height{
    "height", {"height", "geopotentialheight", "hght", "altitude", "alt", "z"}, length_units, -1000, 1e6};
inline const Quantity sound_speed{
    "sound speed", {"soundspeed", "speedofsound", "c", "c0"}, speed_units, 100, 2000};
inline const Quantity temperature{
    "temperature", {"temperature", "airtemperature", "temp", "t"}, temperature_units, 80, 3000};
inline const Quantity dew_point{
    "dew point", {"dewpoint", "dewpointtemperature", "dwpt", "td"}, temperature_units, 80, 373};
inline const Quantity humidity{
    "relative humidity", {"relativehumidity", "humidity", "relh", "rh"}, {{{"pct", "percent", ""}}}, 0, 110};
inline const Quantity pressure{
    "pressure", {"pressure", "pres", "p"}, {{{"kpa"}}, {{"hpa", "mbar", "mb"}, 0.1}, {{"pa"}, 1e-3}}, 0, 120};
inline const Quantity wind_east{"eastward wind",
                                {"u", "windu", "uwind", "windeast", "eastwardwind", "zonalwind"},
                                speed_units,
                                -500,
                                500};
inline const Quantity wind_north{"northward wind",
                                 {"v", "windv", "vwind", "windnorth", "northwardwind", "meridionalwind"},
                                 speed_units,
                                 -500,
                                 500};
inline const Quantity wind_along{"wind", {"wind"}, speed_units, -500, 500};
inline const Quantity wind_speed{
    "wind speed", {"windspeed", "sknt", "sped", "wspd", "speed"}, speed_units, 0, 500};
inline const Quantity wind_from{"wind direction",
                                {"winddirection", "winddir", "windfrom", "drct", "wdir", "direction"},
                                {{{"deg", "degree", "degrees", ""}}},
                                0,
                                360};

}  // namespace quantities

struct ProfileColumns {
  explicit ProfileColumns(const Table& table)
      : height(table, quantities::height),
        sound_speed(table, quantities::sound_speed),
        temperature(table, quantities::temperature),
        dew_point(table, quantities::dew_point),
        humidity(table, quantities::humidity),
        pressure(table, quantities::pressure),
        east(table, quantities::wind_east),
        north(table, quantities::wind_north),
        along(table, quantities::wind_along),
        speed(table, quantities::wind_speed),
        from(table, quantities::wind_from) {}

  std::vector<const Column*> air() const {
    return {&height, &sound_speed, &temperature, &dew_point, &humidity, &pressure};
  }
  std::vector<const Column*> wind() const { return {&east, &north, &along, &speed, &from}; }

  Column height, sound_speed, temperature, dew_point, humidity, pressure;
  Column east, north, along, speed, from;
};

}  // namespace glinda::acoustic

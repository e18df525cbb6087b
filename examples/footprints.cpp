// Several noise footprints share one pool. Each is delivered as a draft, and then refined further.

#include <deque>
#include <iostream>

#include "noise_footprint.hpp"

namespace {

void refine_footprints() {
  glinda::Pool pool;
  glinda::Tenants tenants(pool);
  std::deque<footprint::Footprint> maps;
  for (const int height_m : {50, 300, 1000}) {
    footprint::Footprint& map = maps.emplace_back(height_m, 0.02);
    const std::string name = std::to_string(height_m) + " m";
    tenants.add({.name = name,
                 .first_target = 0.05,
                 .second_target = 0.02,
                 .round = [&] { map.refine(pool); },
                 .quality = [&] { return map.error(); },
                 .deliver =
                     [&map, name](int target) {
                       std::cout << name << (target == 1 ? ": draft, " : ": final, ") << map.error()
                                 << " error\n";
                     }});
  }
  tenants.run();
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  refine_footprints();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

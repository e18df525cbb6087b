// A program of its own, because Kokkos cannot be initialised twice.

#include <glinda/glinda.hpp>
#include <iostream>

int main() {
  try {
    glinda::parallel_for("early", 10, KOKKOS_LAMBDA(int /*i*/){});
  } catch (const glinda::Error& error) {
    std::cout << error.what() << '\n';
    return 0;
  }
  return 1;
}

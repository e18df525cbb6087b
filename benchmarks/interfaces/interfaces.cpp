// Each public call and each command, cold and warm, on three sizes of input, beside its nearest peer.
// --benchmark_filter=^glinda- keeps the commands, and --benchmark_filter=-^glinda- the calls.

#include <iostream>

#include "benchmarks/interfaces/ledger.hpp"

int main(int argc, char** argv) try {
  using namespace glinda::bench;
  Ledger ledger;
  // First, while this process is small: a child's peak memory starts from its parent's.
  Suite commands(argc, argv, 15);
  measure_commands(commands, ledger);
  Suite calls(argc, argv);
  measure_calls(calls, ledger);
  ledger.print();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

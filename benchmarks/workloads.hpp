#pragma once

// Loop bodies for benchmarks. Each is a functor, so that every contender can inline it.

#include <algorithm>
#include <cmath>
#include <random>

#include "benchmarks/peers.hpp"

namespace glinda::bench {

/// `rounds` dependent multiply-adds, about 2 ns each.
KOKKOS_FORCEINLINE_FUNCTION double churn(double x, int rounds) {
  for (int round = 0; round < rounds; ++round) x = x * 0.999 + 0.5;
  return x;
}

template <class Value, class Generate>
HostView<Value> generate(const std::string& label, Index size, Generate next) {
  HostView<Value> view(label, size);
  for (Index i = 0; i < size; ++i) view(i) = static_cast<Value>(next(i));
  return view;
}

/// Element i takes lengths(i) rounds.
struct Lengths {
  HostView<int> lengths;
  HostView<double> out{"out", lengths.size()};

  Index size() const { return static_cast<Index>(lengths.size()); }
  int cost(Index i) const { return lengths(i); }
  void operator()(Index i) const { out(i) = churn(static_cast<double>(i), lengths(i)); }
};

/// `count` elements from `first` on take `heavy` rounds, and all others `light`.
struct Peak {
  Index n, first, count;
  int light, heavy;
  HostView<double> out{"out", static_cast<std::size_t>(n)};

  Index size() const { return n; }
  double value(Index i) const {
    return churn(static_cast<double>(i), i >= first && i < first + count ? heavy : light);
  }
  void operator()(Index i) const { out(i) = value(i); }
};

/// The upper half of the set, since the lower is its mirror image.
struct Mandelbrot {
  static constexpr int width = 512;
  static constexpr int height = 256;
  HostView<int> out{"out", std::size_t{width} * height};

  static Index size() { return Index{width} * height; }
  void operator()(Index pixel) const {
    const Index row = pixel / width;
    const double re = -2 + 2.5 * static_cast<double>(pixel % width) / width;
    const double im = 1.25 * static_cast<double>(row) / height;
    double x = 0;
    double y = 0;
    int rounds = 0;
    for (; rounds < 200 && x * x + y * y < 4; ++rounds) y = 2 * std::exchange(x, x * x - y * y + re) * y + im;
    out(pixel) = rounds;
  }
};

/// A neutron's cross-section look-up: a random energy, in a random material of 4 to 320 nuclides.
struct CrossSections {
  static constexpr Index energies = 512;
  static constexpr Index nuclides = 320;
  HostView<double> table = generate<double>("table", energies* nuclides, [](Index i) { return std::sin(i); });
  HostView<double> out{"out", 200'000};

  Index size() const { return static_cast<Index>(out.size()); }
  void operator()(Index i) const {
    std::uint64_t random = static_cast<std::uint64_t>(i) * 0x9E3779B97F4A7C15U;
    random = (random ^ random >> 31U) * 0xBF58476D1CE4E5B9U;
    const auto energy = static_cast<Index>(random >> 40U) % (energies - 1);
    const auto material = static_cast<Index>(random >> 20U) % 100;
    const Index count = material < 14 ? nuclides : material < 60 ? 4 : 21;
    double sum = 0;
    for (Index nuclide = 0; nuclide < count; ++nuclide) {
      sum += 0.25 * table(energy * nuclides + nuclide) + 0.75 * table((energy + 1) * nuclides + nuclide);
    }
    out(i) = sum;
  }
};

/// A sparse matrix in compressed rows, times a vector.
struct Spmv {
  HostView<int> starts;
  HostView<int> columns;
  HostView<double> values;
  HostView<double> x;
  HostView<double> y;

  Spmv(const HostView<int>& lengths, std::mt19937& random)
      : starts("starts", lengths.size() + 1), y("y", lengths.size()) {
    const Index rows = size();
    for (Index row = 0; row < rows; ++row) starts(row + 1) = starts(row) + lengths(row);
    columns = generate<int>("columns", starts(rows), [&](Index) { return random() % rows; });
    values = generate<double>("values", starts(rows), [](Index i) { return 1 + i % 5; });
    x = generate<double>("x", rows, [](Index i) { return 1 + i % 7; });
  }

  Index size() const { return static_cast<Index>(y.size()); }
  int cost(Index row) const { return starts(row + 1) - starts(row); }
  void operator()(Index row) const {
    double sum = 0;
    for (int entry = starts(row); entry < starts(row + 1); ++entry) sum += values(entry) * x(columns(entry));
    y(row) = sum;
  }
};

struct Stream {
  HostView<float> x;
  HostView<float> y;

  explicit Stream(Index n) : x(generate<float>("x", n, [](Index i) { return i % 7; })), y("y", n) {}

  Index size() const { return static_cast<Index>(x.size()); }
  void operator()(Index i) const { y(i) = 2 * x(i) + 1; }
  double value(Index i) const { return x(i) * y(i); }
};

template <class Terms>
struct Summed {
  Terms terms;

  Index size() const { return terms.size(); }
  void operator()(Index i, double& sum) const { sum += terms.value(i); }
};

/// At least 1, with tail exponent `alpha`.
inline auto pareto(std::mt19937& random, double alpha, double most) {
  return [&random, alpha, most](Index) {
    return std::min(std::pow(1 - std::uniform_real_distribution()(random), -1 / alpha), most);
  };
}

}  // namespace glinda::bench

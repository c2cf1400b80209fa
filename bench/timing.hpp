#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

namespace gridlens::bench {

template <class Work>
double millisecondsOf(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

// The median of what `measure` gives, in milliseconds, after one run to warm up: 3 to 21 runs, within about a second.
template <class Measure>
double warmMedian(Measure measure) {
  measure();
  std::vector<double> times;
  double total = 0;
  while (times.size() < 3 || (times.size() < 21 && total < 1000)) total += times.emplace_back(measure());
  std::ranges::sort(times);
  return times[times.size() / 2];
}

}  // namespace gridlens::bench

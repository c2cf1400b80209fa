// trace_bench cpu|gpu TARGET BLOCK [NAME=VALUE…]: the warm median of trace_ms, and the time of the first launch.

#include <cstdio>

#include "base/error.hpp"
#include "bench/timing.hpp"
#include "cpu/engine.hpp"
#include "gpu/engine.hpp"
#include "source/setup.hpp"

using namespace gridlens;

int main(int count, char** words) try {
  if (count < 4) fail("usage: trace_bench cpu|gpu TARGET [ROWSx]COLUMNS [NAME=VALUE…]");
  source::Settings settings{.block = source::parseShape(words[3]).size};
  for (int i = 4; i < count; ++i) {
    const std::string word = words[i];
    settings.values[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
  }
  const auto engine = std::string_view(words[1]) == "gpu" ? gpu::makeEngine() : cpu::makeEngine();
  std::shared_ptr<const Launch> launch;
  const double first = bench::millisecondsOf([&] {
    launch = source::Builder().build(source::openTarget(words[2]), settings).launch;
    if (!engine->run(*launch, {}).rejections.empty()) fail("the launch is impossible");
  });
  fmt::print("{:.3f} {:.0f}\n", bench::warmMedian([&] { return engine->run(*launch, {}).milliseconds; }), first);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}

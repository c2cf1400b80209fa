// program_bench cpu|gpu PROGRAM.cu: milliseconds from the source to the findings, when it is new and when it is not.

#include <chrono>
#include <cstdio>

#include "base/error.hpp"
#include "bench/timing.hpp"
#include "pipeline/engine_choice.hpp"
#include "program/program.hpp"

using namespace gridlens;

int main(int count, char** words) try {
  if (count != 3) fail("usage: program_bench cpu|gpu PROGRAM.cu");
  const auto choice = std::string_view(words[1]) == "gpu" ? pipeline::EngineChoice::Gpu : pipeline::EngineChoice::Cpu;
  // A macro that no earlier build had keeps the first of these out of the cache.
  const source::Settings settings{
      .defines = {fmt::format("BUILT_AT={}", std::chrono::system_clock::now().time_since_epoch().count())}};
  const auto check = [&] {
    const auto executable = program::build({{source::readKernelFile(words[2])}, {}, settings});
    if (program::run(*executable, *pipeline::chooseEngine(choice).engine).launchCount == 0)
      fail("the program launched nothing");
  };
  const double first = bench::millisecondsOf(check);
  fmt::print("{:.0f} {:.0f}\n", first, bench::warmMedian([&] { return bench::millisecondsOf(check); }));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}

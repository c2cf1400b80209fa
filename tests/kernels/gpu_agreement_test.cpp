#include <gmock/gmock.h>

#include "cpu/engine.hpp"
#include "gpu/engine.hpp"
#include "kernels/random_launches.hpp"

namespace gridlens::test {
namespace {

void expectSame(const ArrayTrace& gpu, const ArrayTrace& cpu) {
  SCOPED_TRACE(cpu.name);
  EXPECT_EQ(gpu.written, cpu.written);
  EXPECT_EQ(gpu.multipleWriters, cpu.multipleWriters);
  const auto gpuValues = gpu.values->as<uint32_t>(), cpuValues = cpu.values->as<uint32_t>();
  const auto owners = [](const ArrayTrace& array) {
    const auto stored = array.lowest ? array.lowest->as<uint32_t>() : std::span<const uint32_t>();
    std::vector<uint32_t> all(stored.begin(), stored.end());
    all.resize(array.elements());
    return all;
  };
  ASSERT_EQ(owners(gpu), owners(cpu));
  for (uint64_t i = 0; i < cpu.elements(); ++i)
    if (cpu.lowestWriter(i)) {
      ASSERT_EQ(gpuValues[i], cpuValues[i]) << "element " << i;
    }
}

class LessonOnGpu : public testing::TestWithParam<std::string> {};

TEST_P(LessonOnGpu, RandomLaunchesEqualTheCpuEngines) {
  std::unique_ptr<Engine> gpu;
  try {
    gpu = gpu::makeEngine();
  } catch (const Error& error) {
    GTEST_SKIP() << error.what();
  }
  const std::unique_ptr<Engine> cpu = cpu::makeEngine();
  RandomLaunches launches(GetParam());
  for (int round = 0; round < 60; ++round) {
    const RandomLaunch random = launches.next();
    SCOPED_TRACE(random.description());
    const Launch launch = lessonLaunch(random.lesson, random.settings);
    const Trace onGpu = gpu->run(launch, {}), onCpu = cpu->run(launch, {});
    EXPECT_THAT(onGpu.faults, testing::IsEmpty());
    for (size_t i = 0; i < launch.buffers.size(); ++i) expectSame(onGpu.arrays[i], onCpu.arrays[i]);
  }
}

INSTANTIATE_TEST_SUITE_P(All, LessonOnGpu, everyLesson());

}  // namespace
}  // namespace gridlens::test

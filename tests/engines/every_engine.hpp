#pragma once

#include <gmock/gmock.h>

#include "model/engine.hpp"
#include "support/launches.hpp"

namespace gridlens::test {

// "cpu"; "emulated", the GPU engine on an emulated device whose modules must also assemble; and "gpu".
class EveryEngine : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;

  Engine& engine() { return *engine_; }
  Trace run(const Launch& launch, const RunOptions& options = {}) { return engine_->run(launch, options); }
  Trace run(std::string_view text, const source::Settings& settings = {}) {
    return run(launch_ = launchOf(text, settings));
  }
  // The lines of the faults of this kind, in the launch that was last run from text.
  std::vector<int> linesOf(const Trace& trace, FaultKind kind) const;

 private:
  std::unique_ptr<Engine> engine_;
  Launch launch_;
};

const ArrayTrace& arrayNamed(const Trace& trace, std::string_view name);

template <class T>
std::vector<T> valuesOf(const Trace& trace, std::string_view name) {
  const auto values = arrayNamed(trace, name).values->as<T>();
  return {values.begin(), values.end()};
}

// The values `of(0)`, `of(1)`…
template <class Of>
auto table(int count, Of of) {
  std::vector<decltype(of(0))> values(count);
  for (int i = 0; i < count; ++i) values[i] = of(i);
  return values;
}

}  // namespace gridlens::test

#pragma once

#include <gmock/gmock.h>

#include "pipeline/fixes.hpp"

namespace gridlens::test {

// A kernel without a header, and its launch. The text's first line is empty, so the signature is on line 2.
struct Case {
  std::string text;
  Dim3 grid, block;
  std::string data;  // "n=10 in=4x8:ramp out=4x8:none": values, and buffers with their shape and input.
  std::string reference;
  uint64_t sharedBytes = 0;

  Case with(std::string_view old, std::string_view replacement) const;  // The same with its text edited.
  Case on(Dim3 newGrid, Dim3 newBlock) const;
};

source::Settings settingsOf(const Case& given);

// Each test runs on the CPU, and again with the GPU's findings compared to the CPU's.
class Findings : public testing::TestWithParam<pipeline::EngineChoice> {
 protected:
  void SetUp() override;

  const std::vector<Finding>& check(const Case& given);
  const std::vector<Finding>& check(const source::KernelFilePtr& file, const source::Settings& settings);
  // Of the last check.
  std::vector<std::string> kinds() const;  // "error race"
  const Finding& only(FindingKind kind, std::string_view buffer = {}) const;
  std::optional<pipeline::Fix> fix();

  void expectClean(const Case& given);

  pipeline::Run run;
  pipeline::Report report;
};

pipeline::Pipeline& cpuPipeline();

}  // namespace gridlens::test

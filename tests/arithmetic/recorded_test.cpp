#include <gtest/gtest.h>

#include <fstream>
#include <iterator>
#include <map>
#include <sstream>

#include "arithmetic/recorder/cases.hpp"
#include "cpu/arithmetic_formats.hpp"

namespace gridlens::test {
namespace {

using cpu::arithmetic::Format;
using cpu::arithmetic::formatOf;

std::map<std::string, Column> readRecording() {
  std::map<std::string, Column> recording;
  std::ifstream file(GPU_RESULTS);
  for (std::string line, form; std::getline(file, line);) {
    std::istringstream words(line);
    words >> form >> std::hex;
    if (form != "#") recording[form] = {std::istream_iterator<uint64_t>(words), {}};
  }
  return recording;
}

// The error that the PTX manual allows the GPU, for a source and its exact result.
double allowedError(const ptx::Opcode& opcode, double source, double exact, double ulp) {
  const int precision = formatOf(opcode.type()).fractionBits;
  if (opcode.is("sin") || opcode.is("cos")) {
    if (std::abs(source) > 100 * M_PI) return 2;
    return std::exp2(std::abs(source) > 2 * M_PI ? -14.7 : -20.5);
  }
  if (opcode.is("lg2")) return 0x1p-22 * std::max(1.0, std::abs(exact));
  if (opcode.is("tanh")) return precision == 23 ? 0x1p-11 * std::abs(exact) : std::exp2(precision == 10 ? -10.987 : -8);
  if (opcode.type() == ptx::Type::F64 && opcode.has("ftz")) return 0x1p32 * ulp;  // Only the upper word is computed.
  return opcode.is("rcp") || opcode.is("sqrt") ? ulp : 2 * ulp;
}

void expectClose(const ptx::Opcode& opcode, uint64_t source, uint64_t onCpu, uint64_t onGpu) {
  const Format format = formatOf(opcode.type());
  const double ours = format.decode(onCpu);
  const double theirs = format.decode(onGpu);
  if (!std::isfinite(ours) || !std::isfinite(theirs)) {
    EXPECT_EQ(onCpu, onGpu) << opcode.text() << " of " << std::hex << source;
    return;
  }
  const double ulp = std::abs(format.decode(onCpu ^ 1) - ours);
  EXPECT_NEAR(ours, theirs, allowedError(opcode, format.decode(source), ours, ulp) + ulp / 2)
      << opcode.text() << " of " << std::hex << source;
}

TEST(Recording, HoldsExactlyTheFormsThatWeRun) {
  auto recording = readRecording();
  for (const Form& form : allForms())
    EXPECT_EQ(recording.erase(form.opcode.text()), 1) << form.opcode.text() << " is not recorded";
  EXPECT_TRUE(recording.empty()) << "we no longer run " << recording.begin()->first;
}

TEST(Recording, ExactFormsGiveTheGpusBits) {
  const auto recording = readRecording();
  for (const Form& form : allForms()) {
    if (form.isApproximate()) continue;
    EXPECT_EQ(summaryOf(form, computeOnCpu(form, inputsOf(form))), recording.at(form.opcode.text()))
        << form.opcode.text() << ": on a GPU, arithmetic_recorder shows for which operands";
  }
}

TEST(Recording, ApproximateFormsAreWithinTheirError) {
  const auto recording = readRecording();
  for (const Form& form : allForms()) {
    if (!form.isApproximate()) continue;
    const std::vector<Column> inputs = inputsOf(form);
    const Column onCpu = computeOnCpu(form, inputs);
    const Column& onGpu = recording.at(form.opcode.text());
    ASSERT_EQ(onCpu.size(), onGpu.size());
    for (size_t i = 0; i < onCpu.size(); ++i) {
      if (cpu::arithmetic::isPair(form.opcode.type())) {
        for (const int shift : {0, 16})
          expectClose(form.opcode, inputs[0][i] >> shift, onCpu[i] >> shift & 0xffff, onGpu[i] >> shift & 0xffff);
      } else {
        expectClose(form.opcode, inputs[0][i], onCpu[i], onGpu[i]);
      }
    }
  }
}

}  // namespace
}  // namespace gridlens::test

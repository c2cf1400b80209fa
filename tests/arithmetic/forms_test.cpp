#include <gtest/gtest.h>

#include "arithmetic/recorder/cases.hpp"
#include "cpu/arithmetic.hpp"

namespace gridlens::test {
namespace {

TEST(Forms, AnythingUnknownIsRefused) {
  for (const char* text : {"add", "add.s8", "add.sat.u32", "add.rn.s32", "add.rn.rz.f32", "add.f32.f32", "add.ftz.f64",
                           "add.s16x2", "add.s32.", "max.relu.s32", "min.xorsign.abs.f32", "mul.s32", "mul.wide.s64",
                           "div.f32", "setp.s32", "setp.ltu.s32", "cvt.rn.satfinite.e4m3x2.f32", "frobnicate.s32", ""})
    EXPECT_EQ(cpu::arithmeticFor(text, 2).run, nullptr) << text;
}

TEST(Forms, TheNumberOfSourcesMustFit) {
  EXPECT_NE(cpu::arithmeticFor("min.f32", 2).run, nullptr);
  EXPECT_EQ(cpu::arithmeticFor("min.f32", 3).run, nullptr);
  EXPECT_EQ(cpu::arithmeticFor("setp.lt.and.s32", 2).run, nullptr);
}

TEST(Forms, ModifiersComeInAnyOrderButTypesDoNot) {
  const Form usual{"cvt.rzi.ftz.sat.s32.f32", 1};
  const Form shuffled{"cvt.sat.rzi.s32.f32.ftz", 1};
  EXPECT_EQ(computeOnCpu(shuffled, inputsOf(usual)), computeOnCpu(usual, inputsOf(usual)));
  EXPECT_EQ(cpu::arithmeticFor("cvt.rzi.f32.s32", 1).run, nullptr);
}

TEST(Forms, EachIsPureOrUsesTheCarry) {
  for (const Form& form : allForms()) EXPECT_NE(form.opcode.isPure(), form.opcode.usesCarry()) << form.opcode.text();
}

}  // namespace
}  // namespace gridlens::test

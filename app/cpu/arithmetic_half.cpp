#include "cpu/arithmetic_formats.hpp"

namespace gridlens::cpu::arithmetic {
namespace {

// Halves are computed as doubles, which are wide enough that rounding twice does no harm.
double add(Mode, double a, double b) { return a + b; }
double subtract(Mode, double a, double b) { return a - b; }
double multiply(Mode, double a, double b) { return a * b; }
double negate(Mode, double a) { return -a; }
double absolute(Mode, double a) { return std::abs(a); }
double minimum(Mode mode, double a, double b) { return mode.keepsNan && std::isunordered(a, b) ? NAN : lesser(a, b); }
double maximum(Mode mode, double a, double b) { return mode.keepsNan && std::isunordered(a, b) ? NAN : greater(a, b); }
double powerOfTwo(Mode, double a) { return std::exp2(a); }
double hyperbolicTangent(Mode, double a) { return std::tanh(a); }

// The exception: a tiny c can break a tie. An inexact sum is made odd, so that it cannot pass for one.
double multiplyAdd(Mode, double a, double b, double c) {
  const double product = a * b;
  const double sum = product + c;
  const double addedC = sum - product;
  const double lost = (product - (sum - addedC)) + (c - addedC);
  if (!std::isfinite(sum) || lost == 0 || toLane(sum) % 2 == 1) return sum;
  return std::nextafter(sum, lost * INFINITY);
}

template <auto Function, class... Words>
uint32_t onHalves(Mode mode, Words... sources) {
  const Format format = formatOf(mode.type);
  const auto flush = [&](uint64_t bits) { return mode.ftz ? format.flushed(bits) : bits; };
  const auto half = [&](int shift) {
    const double result = clamped(mode, Function(mode, format.decode(flush(sources >> shift))...));
    return mode.ftz ? format.encodeFlushed(result) : format.encode(result);
  };
  return isPair(mode.type) ? half(0) | half(16) << 16 : half(0);
}

template <auto Function>
Loop unary() {
  return plain<onHalves<Function, uint32_t>>();
}
template <auto Function>
Loop binary() {
  return plain<onHalves<Function, uint32_t, uint32_t>>();
}

// `ftz` and `sat` are those modifiers, where the types have them.
void addFormsOf(Forms& forms, const std::string& types, const std::string& ftz, const std::string& sat) {
  const Loop fused = plain<onHalves<multiplyAdd, uint32_t, uint32_t, uint32_t>>();
  forms.add("add.rn?." + ftz + sat + types, binary<add>());
  forms.add("sub.rn?." + ftz + sat + types, binary<subtract>());
  forms.add("mul.rn?." + ftz + sat + types, binary<multiply>());
  forms.add("fma.rn." + ftz + sat + types, fused);
  forms.add("fma.rn." + ftz + "relu." + types, fused);
  forms.add("neg." + ftz + types, unary<negate>());
  forms.add("abs." + ftz + types, unary<absolute>());
  forms.add("min." + ftz + "NaN?." + types, binary<minimum>());
  forms.add("max." + ftz + "NaN?." + types, binary<maximum>());
  forms.add("tanh.approx." + types, unary<hyperbolicTangent>());
}

}  // namespace

void addHalfForms(Forms& forms) {
  addFormsOf(forms, "f16|f16x2", "ftz?.", "sat?.");
  addFormsOf(forms, "bf16|bf16x2", "", "");
  forms.add("ex2.approx.f16|f16x2", unary<powerOfTwo>());
  forms.add("ex2.approx.ftz.bf16|bf16x2", unary<powerOfTwo>());
}

}  // namespace gridlens::cpu::arithmetic

#include "cpu/arithmetic_formats.hpp"

namespace gridlens::cpu::arithmetic {
namespace {

// Where two doubles are NaN, a GPU passes on the payload of a certain one, the `winner`.
template <class T>
T yielding(T value, T winner) {
  return sizeof(T) == 8 && std::isnan(winner) ? winner : value;
}

// `result`, unless `source` is a NaN, which becomes quiet and is otherwise left alone.
template <class T>
T unlessNan(T source, T result) {
  return canonical(std::isnan(source) ? source + source : result);
}

template <class T>
T add(T a, T b) {
  return canonical(yielding(a, b) + b);
}
template <class T>
T subtract(T a, T b) {
  return canonical(yielding(a, b) - b);
}
template <class T>
T multiply(T a, T b) {
  return canonical(yielding(a, b) * b);
}
template <class T>
T multiplyAdd(T a, T b, T c) {
  return canonical(std::fma(yielding(a, yielding(c, b)), b, yielding(c, b)));
}
template <class T>
T divide(T a, T b) {
  return canonical(a / b);
}
template <class T>
T reciprocal(T a) {
  return canonical(1 / a);
}
template <class T>
T root(T a) {
  return canonical(std::sqrt(a));
}
template <class T>
T negate(T a) {
  return unlessNan(a, -a);
}
template <class T>
T absolute(T a) {
  return unlessNan(a, std::abs(a));
}
template <class T>
T minimum(T a, T b) {
  const T result = lesser(a, b);
  return unlessNan(result, result);
}
template <class T>
T maximum(T a, T b) {
  const T result = greater(a, b);
  return unlessNan(result, result);
}
template <class T>
T copySign(T from, T to) {
  return std::copysign(to, from);
}

template <auto Function>
float keepingNan(float a, float b) {
  return std::isunordered(a, b) ? canonical(NAN) : Function(a, b);
}

// Function with .ftz and .sat.
template <auto Function, class... Floats>
float modified(Mode mode, Floats... sources) {
  return clamped(mode, flushed(mode, Function(flushed(mode, sources)...)));
}

// The manual only bounds the error of approximate instructions. We give the exact value, rounded.
template <double (*Function)(double)>
float approximate(Mode mode, float a) {
  return canonical(flushed(mode, static_cast<float>(Function(flushed(mode, a)))));
}

double sine(double a) { return std::sin(a); }
double cosine(double a) { return std::cos(a); }
double hyperbolicTangent(double a) { return std::tanh(a); }
double powerOfTwo(double a) { return std::exp2(a); }
double logarithm(double a) { return std::log2(a); }
double reciprocalRoot(double a) { return 1 / std::sqrt(a); }

// A product with the reciprocal, which is zero for the largest divisors.
float divideQuickly(float a, float b) {
  return std::abs(b) > 0x1p126F ? multiply(a, std::copysign(0.0F, b)) : divide(a, b);
}

// The first guesses for division and roots of doubles see and give only the upper 32 bits.
template <double (*Function)(double)>
double onUpperHalf(double a) {
  constexpr uint64_t kUpper = 0xffffffff00000000;
  const double result = flushed(Function(flushed(fromLane<double>(toLane(a) & kUpper))));
  return fromLane<double>((std::isnan(result) ? INT64_MAX : toLane(result)) & kUpper);
}

template <class T>
void addCommonForms(Forms& forms, const std::string& type) {
  forms.add("add.rn?." + type, fast<add<T>>());
  forms.add("sub.rn?." + type, fast<subtract<T>>());
  forms.add("mul.rn?." + type, fast<multiply<T>>());
  forms.add("fma|mad.rn." + type, fast<multiplyAdd<T>>());
  forms.add("div.rn." + type, fast<divide<T>>());
  forms.add("rcp.rn." + type, fast<reciprocal<T>>());
  forms.add("sqrt.rn." + type, fast<root<T>>());
  forms.add("neg." + type, fast<negate<T>>());
  forms.add("abs." + type, fast<absolute<T>>());
  forms.add("min." + type, fast<minimum<T>>());
  forms.add("max." + type, fast<maximum<T>>());
  forms.add("copysign." + type, plain<copySign<T>>());
}

void addModifiedForms(Forms& forms) {
  forms.add("add.rn|rz|rm|rp?.ftz?.sat?.f32", rounded<modified<add<float>, float, float>>());
  forms.add("sub.rn|rz|rm|rp?.ftz?.sat?.f32", rounded<modified<subtract<float>, float, float>>());
  forms.add("mul.rn|rz|rm|rp?.ftz?.sat?.f32", rounded<modified<multiply<float>, float, float>>());
  forms.add("fma|mad.rn|rz|rm|rp.ftz?.sat?.f32", rounded<modified<multiplyAdd<float>, float, float, float>>());
  forms.add("div.rn|rz|rm|rp.ftz?.f32", rounded<modified<divide<float>, float, float>>());
  forms.add("rcp.rn|rz|rm|rp.ftz?.f32", rounded<modified<reciprocal<float>, float>>());
  forms.add("sqrt.rn|rz|rm|rp.ftz?.f32", rounded<modified<root<float>, float>>());
  forms.add("neg.ftz.f32", plain<modified<negate<float>, float>>());
  forms.add("abs.ftz.f32", plain<modified<absolute<float>, float>>());
  forms.add("min.ftz.f32", plain<modified<minimum<float>, float, float>>());
  forms.add("max.ftz.f32", plain<modified<maximum<float>, float, float>>());
  forms.add("min.ftz?.NaN.f32", plain<modified<keepingNan<minimum<float>>, float, float>>());
  forms.add("max.ftz?.NaN.f32", plain<modified<keepingNan<maximum<float>>, float, float>>());
  forms.add("add.rz|rm|rp.f64", rounded<add<double>>());
  forms.add("sub.rz|rm|rp.f64", rounded<subtract<double>>());
  forms.add("mul.rz|rm|rp.f64", rounded<multiply<double>>());
  forms.add("fma|mad.rz|rm|rp.f64", rounded<multiplyAdd<double>>());
  forms.add("div.rz|rm|rp.f64", rounded<divide<double>>());
  forms.add("rcp.rz|rm|rp.f64", rounded<reciprocal<double>>());
  forms.add("sqrt.rz|rm|rp.f64", rounded<root<double>>());
}

void addApproximateForms(Forms& forms) {
  forms.add("div.approx.ftz?.f32", plain<modified<divideQuickly, float, float>>());
  forms.add("div.full.ftz?.f32", plain<modified<divide<float>, float, float>>());
  forms.add("rcp.approx.ftz?.f32", plain<modified<reciprocal<float>, float>>());
  forms.add("sqrt.approx.ftz?.f32", plain<modified<root<float>, float>>());
  forms.add("rsqrt.approx.ftz?.f32", plain<approximate<reciprocalRoot>>());
  forms.add("sin.approx.ftz?.f32", plain<approximate<sine>>());
  forms.add("cos.approx.ftz?.f32", plain<approximate<cosine>>());
  forms.add("ex2.approx.ftz?.f32", plain<approximate<powerOfTwo>>());
  forms.add("lg2.approx.ftz?.f32", plain<approximate<logarithm>>());
  forms.add("tanh.approx.f32", plain<approximate<hyperbolicTangent>>());
  forms.add("rcp.approx.ftz.f64", plain<onUpperHalf<reciprocal<double>>>());
  forms.add("rsqrt.approx.ftz.f64", plain<onUpperHalf<reciprocalRoot>>());
  forms.add("rsqrt.approx.f64", plain<reciprocalRoot>());
}

}  // namespace

void addFloatForms(Forms& forms) {
  addCommonForms<float>(forms, "f32");
  addCommonForms<double>(forms, "f64");
  addModifiedForms(forms);
  addApproximateForms(forms);
}

}  // namespace gridlens::cpu::arithmetic

#include <algorithm>

#include "cpu/arithmetic_formats.hpp"

namespace gridlens::cpu::arithmetic {
namespace {

using ptx::Type;

template <class To, class From>
To cast(From a) {
  return static_cast<To>(a);
}

// Rounds toward zero and saturates.
template <class To, class From>
To truncate(From a) {
  using Limits = std::numeric_limits<To>;
  constexpr From kPastLargest = From{2} * (To{1} << (Limits::digits - 1));
  constexpr To kOfNan = sizeof(To) == 8 || sizeof(From) == 8 ? static_cast<To>(Lane<To>{1} << (kBits<To> - 1)) : 0;
  const To inRange = static_cast<To>(a < kPastLargest ? std::max(a, From{Limits::min()}) : 0);
  return inRange | (a >= kPastLargest ? Limits::max() : To{0}) | (std::isnan(a) ? kOfNan : To{0});
}

// An integer type, in a form that loops can use without branches.
template <class Word>
struct Integer {
  // Type lists each family as 8, 16, 32 and 64 bits.
  explicit Integer(Type type)
      : mask(~Word{0} >> (kBits<Word> - (8U << (static_cast<int>(type) - static_cast<int>(Type::B8)) % 4))),
        sign(ptx::isSigned(type) ? mask / 2 + 1 : 0) {}

  Word extended(Word bits) const { return ((bits & mask) ^ sign) - sign; }
  Word largest() const { return mask - sign; }
  Word smallest() const { return 0 - sign; }

  Word mask;
  Word sign;
};

template <class To, class From>
To wrapInteger(Mode mode, From a) {
  using Word = std::common_type_t<To, From>;
  return Integer<Word>(mode.type).extended(Integer<Word>(mode.secondType).extended(a));
}

uint64_t saturateInteger(Mode mode, uint64_t a) {
  const Integer<uint64_t> to(mode.type);
  const uint64_t value = Integer<uint64_t>(mode.secondType).extended(a);
  const bool negative = ptx::isSigned(mode.secondType) && static_cast<int64_t>(value) < 0;
  return negative ? std::max<int64_t>(value, to.smallest()) : std::min(value, to.largest());
}

double integral(double value, Rounding rounding) {
  if (rounding == Rounding::Nearest) return std::nearbyint(value);
  if (rounding == Rounding::Zero) return std::trunc(value);
  return rounding == Rounding::Down ? std::floor(value) : std::ceil(value);
}

// .ftz concerns single precision only, and the hardware ignores it on the way to a half.
bool flushesSource(Mode mode) { return mode.ftz && mode.secondType == Type::F32 && mode.type != Type::F16; }

double floatSource(Mode mode, uint64_t a) {
  const Format format = formatOf(mode.secondType);
  const double value = format.decode(flushesSource(mode) ? format.flushed(a) : a);
  return mode.toIntegral ? integral(value, mode.rounding) : value;
}

uint64_t floatToInteger(Mode mode, uint64_t a) {
  const Integer<uint64_t> to(mode.type);
  const double value = floatSource(mode, a);
  if (std::isnan(value))
    return mode.secondType == Type::F64 || to.mask == UINT64_MAX ? to.extended(to.mask / 2 + 1) : 0;
  if (value < 0) return std::max<int64_t>(truncate<int64_t>(value), to.smallest());
  return std::min(truncate<uint64_t>(value), to.largest());
}

uint64_t integerToFloat(Mode mode, uint64_t a) {
  const Format format = formatOf(mode.type);
  const uint64_t value = Integer<uint64_t>(mode.secondType).extended(a);
  const bool negative = ptx::isSigned(mode.secondType) && static_cast<int64_t>(value) < 0;
  if (mode.sat) return negative || value == 0 ? 0 : format.one();
  return format.encode(negative, negative ? 0 - value : value, 0, mode.rounding);
}

// To and from doubles, a NaN keeps its sign and the upper bits of its payload.
uint64_t convertNan(Format to, Format from, uint64_t a) {
  const uint64_t payload = a << (64 - from.fractionBits) >> (64 - to.fractionBits);
  return ((a & from.sign()) != 0 ? to.sign() : 0) | to.infinity() | to.smallestNormal() / 2 | payload;
}

uint64_t floatToFloat(Mode mode, uint64_t a) {
  const Format format = formatOf(mode.type);
  const Format from = formatOf(mode.secondType);
  const double value = clamped(mode, floatSource(mode, a));
  if (std::isnan(value) && (mode.type == Type::F64 || mode.secondType == Type::F64))
    return convertNan(format, from, flushesSource(mode) ? from.nan() : a);
  return mode.ftz && mode.type == Type::F32 ? format.encodeFlushed(value, mode.rounding)
                                            : format.encode(value, mode.rounding);
}

uint32_t floatsToPair(Mode mode, uint32_t upper, uint32_t lower) {
  return floatToFloat(mode, upper) << 16 | floatToFloat(mode, lower);
}

uint32_t widenBfloat(uint32_t a) { return a << 16; }

template <auto Convert, class To, class From>
To inLanes(Mode mode, From a) {
  return static_cast<To>(Convert(mode, a));
}

bool isWide(Type type) { return ptx::bytesOf(type) == 8; }

template <auto Convert>
Loop loopBetween(Type to, Type from) {
  if (isWide(to)) return isWide(from) ? plain<Convert>() : plain<inLanes<Convert, uint64_t, uint32_t>>();
  return isWide(from) ? plain<inLanes<Convert, uint32_t, uint64_t>>() : plain<inLanes<Convert, uint32_t, uint32_t>>();
}

Loop wrappingLoop(Type to, Type from) {
  if (isWide(to))
    return isWide(from) ? fast<wrapInteger<uint64_t, uint64_t>>() : fast<wrapInteger<uint64_t, uint32_t>>();
  return isWide(from) ? fast<wrapInteger<uint32_t, uint64_t>>() : fast<wrapInteger<uint32_t, uint32_t>>();
}

bool holdsEvery(Type to, Type from) {
  const Integer<uint64_t> outer(to);
  const Integer<uint64_t> inner(from);
  return outer.sign >= inner.sign && outer.largest() >= inner.largest();
}

void addBetween(Forms& forms, Type to, Type from) {
  const std::string types = std::string(ptx::nameOf(to)) + "." + std::string(ptx::nameOf(from));
  const std::string rest = (to == Type::F32 || from == Type::F32 ? "ftz?.sat?." : "sat?.") + types;
  if (!ptx::isFloat(to) && !ptx::isFloat(from)) {
    forms.add("cvt." + types, wrappingLoop(to, from));
    if (!holdsEvery(to, from)) forms.add("cvt.sat." + types, loopBetween<saturateInteger>(to, from));
  } else if (!ptx::isFloat(to)) {
    forms.add("cvt.rni|rzi|rmi|rpi." + rest, loopBetween<floatToInteger>(to, from));
  } else if (!ptx::isFloat(from)) {
    forms.add("cvt.rn|rz|rm|rp." + rest, loopBetween<integerToFloat>(to, from));
  } else {
    const char* start = to == from ? "cvt.rni|rzi|rmi|rpi?." : (to < from ? "cvt.rn|rz|rm|rp." : "cvt.");
    forms.add(start + rest, loopBetween<floatToFloat>(to, from));
  }
}

template <class T>
void addCommonCasts(Forms& forms, const std::string& type) {
  forms.add("cvt.rn.f32." + type, fast<cast<float, T>>());
  forms.add("cvt.rn.f64." + type, fast<cast<double, T>>());
  forms.add("cvt.rzi." + type + ".f32", fast<truncate<T, float>>());
  forms.add("cvt.rzi." + type + ".f64", fast<truncate<T, double>>());
}

template <class T>
T roundToEven(T a) {
  return canonical(std::nearbyint(a));
}
template <class T>
T roundToZero(T a) {
  return canonical(std::trunc(a));
}
template <class T>
T roundDown(T a) {
  return canonical(std::floor(a));
}
template <class T>
T roundUp(T a) {
  return canonical(std::ceil(a));
}

}  // namespace

void addConversionForms(Forms& forms) {
  addCommonCasts<int32_t>(forms, "s32");
  addCommonCasts<uint32_t>(forms, "u32");
  addCommonCasts<int64_t>(forms, "s64");
  addCommonCasts<uint64_t>(forms, "u64");
  forms.add("cvt.u64|s64.u32", fast<cast<uint64_t, uint32_t>>());
  forms.add("cvt.u64|s64.s32", fast<cast<uint64_t, int32_t>>());
  forms.add("cvt.u32|s32.u64|s64", fast<cast<uint32_t, uint64_t>>());
  forms.add("cvt.f32.f32", plain<cast<uint32_t, uint32_t>>());
  forms.add("cvt.f64.f64", plain<cast<uint64_t, uint64_t>>());
  forms.add("cvt.f64.f32", fast<cast<double, float>>());
  forms.add("cvt.rn.f32.f64", fast<cast<float, double>>());
  forms.add("cvt.rni.f32.f32", fast<roundToEven<float>>());
  forms.add("cvt.rzi.f32.f32", fast<roundToZero<float>>());
  forms.add("cvt.rmi.f32.f32", fast<roundDown<float>>());
  forms.add("cvt.rpi.f32.f32", fast<roundUp<float>>());
  constexpr std::array kTypes{Type::U8,  Type::U16, Type::U32, Type::U64, Type::S8, Type::S16,
                              Type::S32, Type::S64, Type::F16, Type::F32, Type::F64};
  for (const Type to : kTypes)
    for (const Type from : kTypes) addBetween(forms, to, from);
  forms.add("cvt.rn|rz.relu?.f16|bf16.f32", loopBetween<floatToFloat>(Type::F16, Type::F32));
  forms.add("cvt.rn|rz.relu?.f16x2|bf16x2.f32", plain<floatsToPair>());
  forms.add("cvt.f32.bf16", plain<widenBfloat>());
}

}  // namespace gridlens::cpu::arithmetic

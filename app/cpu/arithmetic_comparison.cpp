#include "cpu/arithmetic_formats.hpp"

namespace gridlens::cpu::arithmetic {
namespace {

template <class T>
uint32_t compare(Mode mode, T a, T b) {
  uint32_t outcome = (a < b ? kLess : 0) | (a == b ? kEqual : 0) | (a > b ? kGreater : 0);
  if constexpr (std::is_floating_point_v<T>) outcome = outcome == 0 ? kUnordered : outcome;
  return (outcome & mode.outcomes) != 0;
}

uint32_t compareFlushed(Mode mode, float a, float b) { return compare(mode, flushed(a), flushed(b)); }

// setp names one type; set names that of its result first.
ptx::Type comparedType(Mode mode) { return mode.secondType == ptx::Type::None ? mode.type : mode.secondType; }

uint32_t compareHalves(Mode mode, uint32_t a, uint32_t b) {
  const Format format = formatOf(comparedType(mode));
  const auto value = [&](uint32_t bits) { return format.decode(mode.ftz ? format.flushed(bits) : bits); };
  return compare(mode, value(a), value(b));
}

template <class T, auto Compare>
bool compareAndCombine(Mode mode, T a, T b, bool other) {
  const bool holds = Compare(mode, a, b) != 0;
  if (mode.combine == Combine::And) return holds && other;
  return mode.combine == Combine::Or ? holds || other : holds != other;
}

// What `set` writes for true: 1.0, or every bit.
uint32_t truth(Mode mode) {
  if (ptx::isFloat(mode.type)) return formatOf(mode.type).one();
  return mode.type == ptx::Type::U16 ? UINT16_MAX : UINT32_MAX;
}

template <class T, auto Compare>
uint32_t set(Mode mode, T a, T b) {
  return Compare(mode, a, b) * truth(mode);
}

uint32_t setPair(Mode mode, uint32_t a, uint32_t b) {
  return (compareHalves(mode, a, b) | compareHalves(mode, a >> 16, b >> 16) << 16) * (truth(mode) & UINT16_MAX);
}

template <class T>
T select(T a, T b, uint32_t predicate) {
  return (predicate & 1) != 0 ? a : b;
}

template <class T>
T selectByInteger(T a, T b, int32_t c) {
  return c >= 0 ? a : b;
}
template <class T>
T selectByFloat(Mode mode, T a, T b, float c) {
  return flushed(mode, c) >= 0 ? a : b;
}

// PTX counts zero as normal.
template <class T, int... Classes>
bool isOfClass(T a) {
  return ((std::fpclassify(a) == Classes) || ...);
}

constexpr const char* kOfFloats = "eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu|num|nan";

template <class T, auto Compare>
void addPredicates(Forms& forms, const std::string& comparisons, const std::string& type) {
  forms.add("setp." + comparisons + "." + type, fast<Compare>());
  forms.add("setp." + comparisons + ".and|or|xor." + type, plain<compareAndCombine<T, Compare>>());
}

template <class T>
void addComparisons(Forms& forms, const std::string& comparisons, const std::string& type) {
  addPredicates<T, compare<T>>(forms, comparisons, type);
  forms.add("set." + comparisons + ".u32|s32|f32." + type, plain<set<T, compare<T>>>());
}

template <class T>
void addSelections(Forms& forms, const std::string& types) {
  forms.add("selp." + types, fast<select<T>>());
  forms.add("slct." + types + ".s32", plain<selectByInteger<T>>());
  forms.add("slct.ftz?." + types + ".f32", plain<selectByFloat<T>>());
}

template <class T>
void addIntegers(Forms& forms, const std::string& bits) {
  using Signed = std::make_signed_t<T>;
  addComparisons<T>(forms, "eq|ne", "b" + bits);
  addComparisons<T>(forms, "eq|ne|lt|le|gt|ge|lo|ls|hi|hs", "u" + bits);
  addComparisons<Signed>(forms, "eq|ne|lt|le|gt|ge", "s" + bits);
  addSelections<T>(forms, "b" + bits + "|u" + bits);
  addSelections<Signless<Signed>>(forms, "s" + bits);
}

template <class T>
void addFloats(Forms& forms, const std::string& type) {
  addComparisons<T>(forms, kOfFloats, type);
  addSelections<Lane<T>>(forms, type);
  forms.add("testp.finite." + type, plain<isOfClass<T, FP_ZERO, FP_SUBNORMAL, FP_NORMAL>>());
  forms.add("testp.infinite." + type, plain<isOfClass<T, FP_INFINITE>>());
  forms.add("testp.number." + type, plain<isOfClass<T, FP_ZERO, FP_SUBNORMAL, FP_NORMAL, FP_INFINITE>>());
  forms.add("testp.notanumber." + type, plain<isOfClass<T, FP_NAN>>());
  forms.add("testp.normal." + type, plain<isOfClass<T, FP_ZERO, FP_NORMAL>>());
  forms.add("testp.subnormal." + type, plain<isOfClass<T, FP_SUBNORMAL>>());
}

}  // namespace

void addComparisonForms(Forms& forms) {
  addIntegers<uint16_t>(forms, "16");
  addIntegers<uint32_t>(forms, "32");
  addIntegers<uint64_t>(forms, "64");
  addFloats<float>(forms, "f32");
  addFloats<double>(forms, "f64");
  addPredicates<float, compareFlushed>(forms, kOfFloats, "ftz.f32");
  addPredicates<uint32_t, compareHalves>(forms, kOfFloats, "ftz?.f16");
  addPredicates<uint32_t, compareHalves>(forms, kOfFloats, "bf16");
  const std::string start = std::string("set.") + kOfFloats;
  forms.add(start + ".ftz.u32|s32|f32.f32", plain<set<float, compareFlushed>>());
  forms.add(start + ".ftz?.f16|u16|s16|u32|s32.f16", plain<set<uint32_t, compareHalves>>());
  forms.add(start + ".ftz?.f16x2|u32|s32.f16x2", plain<setPair>());
  forms.add(start + ".bf16x2|u32|s32.bf16x2", plain<setPair>());
}

}  // namespace gridlens::cpu::arithmetic

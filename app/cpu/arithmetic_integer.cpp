#include <algorithm>
#include <limits>

#include "cpu/arithmetic_forms.hpp"

namespace gridlens::cpu::arithmetic {
namespace {

// Sums and products are made in unsigned lanes, where they wrap as on a GPU.
template <class T>
T add(T a, T b) {
  return toLane(a) + toLane(b);
}
template <class T>
T subtract(T a, T b) {
  return toLane(a) - toLane(b);
}
template <class T>
T multiply(T a, T b) {
  return toLane(a) * toLane(b);
}
template <class T>
T multiplyAdd(T a, T b, T c) {
  return add(multiply(a, b), c);
}
template <class T>
T negate(T a) {
  return subtract(T{0}, a);
}
template <class T>
T absolute(T a) {
  return a < 0 ? negate(a) : a;
}
template <class T>
T minimum(T a, T b) {
  return a < b ? a : b;
}
template <class T>
T maximum(T a, T b) {
  return a < b ? b : a;
}
template <class T>
T addDistance(T a, T b, T c) {
  return add(a < b ? subtract(b, a) : subtract(a, b), c);
}

// Wide has twice the bits of T.
template <class T, class Wide>
Wide multiplyWide(T a, T b) {
  return Wide{a} * Wide{b};
}
template <class T, class Wide>
Wide multiplyAddWide(T a, T b, Wide c) {
  return add(multiplyWide<T, Wide>(a, b), c);
}
template <class T, class Wide>
T multiplyHigh(T a, T b) {
  return multiplyWide<T, Wide>(a, b) >> kBits<T>;
}
template <class T, class Wide>
T multiplyAddHigh(T a, T b, T c) {
  return add(multiplyHigh<T, Wide>(a, b), c);
}

// Doubles divide 32-bit integers exactly, and vectorise. Division by zero sets every bit on a GPU.
template <class T>
T divide(T a, T b) {
  const bool overflows = std::is_signed_v<T> && b == static_cast<T>(-1);
  const T divisor = b == 0 || overflows ? 1 : b;
  const T quotient = sizeof(T) == 8 ? a / divisor : static_cast<T>(static_cast<double>(a) / divisor);
  return (overflows ? negate(a) : quotient) | (b == 0 ? static_cast<T>(-1) : T{0});
}

template <class T>
T modulo(T a, T b) {
  return subtract(a, multiply(divide(a, b), b)) | (b == 0 ? static_cast<T>(-1) : T{0});
}

int32_t saturated(int64_t value) { return std::clamp<int64_t>(value, INT32_MIN, INT32_MAX); }
int32_t addSaturated(int32_t a, int32_t b) { return saturated(int64_t{a} + b); }
int32_t subtractSaturated(int32_t a, int32_t b) { return saturated(int64_t{a} - b); }
int32_t multiplyAddSaturated(int32_t a, int32_t b, int32_t c) {
  return addSaturated(multiplyHigh<int32_t, int64_t>(a, b), c);
}

// Piece `index` of `word`, cut into pieces of `bits` that have a sign if T does.
template <class T>
int64_t piece(T word, uint32_t bits, uint32_t index) {
  return static_cast<T>(toLane(word) << (32 - bits * (index + 1))) >> (32 - bits);
}

template <class T>
T multiply24(Mode mode, T a, T b) {
  return static_cast<T>(piece(a, 24, 0) * piece(b, 24, 0) >> (mode.hi ? 16 : 0));
}

template <class T>
T multiplyAdd24(Mode mode, T a, T b, T c) {
  return mode.sat ? addSaturated(multiply24(mode, a, b), c) : add(multiply24(mode, a, b), c);
}

template <class A, class B, uint32_t Terms>
uint32_t dotProduct(Mode mode, A a, B b, uint32_t sum) {
  for (uint32_t i = 0; i < Terms; ++i) sum += piece(a, 32 / Terms, i) * piece(b, 8, mode.hi ? i + 2 : i);
  return sum;
}

template <uint32_t Pieces, bool Sums>
uint32_t pieceDistances(uint32_t a, uint32_t b, uint32_t c) {
  constexpr uint32_t kWidth = 32 / Pieces;
  uint32_t result = Sums ? c : 0;
  for (uint32_t i = 0; i < Pieces; ++i)
    result += absolute(piece(a, kWidth, i) - piece(b, kWidth, i)) << (Sums ? 0 : i * kWidth);
  return result;
}

// The two numbers that a carry instruction adds up.
template <class T>
using Terms = std::array<Lane<T>, 2>;

template <class T>
Terms<T> termsOfSum(T a, T b, T) {
  return {toLane(a), toLane(b)};
}
template <class T>
Terms<T> termsOfDifference(T a, T b, T) {
  return {toLane(a), ~toLane(b)};
}
template <class T>
Terms<T> termsOfLow(T a, T b, T c) {
  return {toLane(multiply(a, b)), toLane(c)};
}
template <class T, class Wide>
Terms<T> termsOfHigh(T a, T b, T c) {
  return {toLane(multiplyHigh<T, Wide>(a, b)), toLane(c)};
}

enum class CarryIn : uint8_t { Zero, One, Flag };

// As in the hardware, a - b is a + ~b + 1, so after a subtraction the flag means "no borrow".
template <class T, auto TermsOf, size_t Sources, CarryIn In, bool SetsFlag>
void runWithCarry(const Lanes& lanes, uint32_t) {
  const auto source = [&](size_t index, uint32_t i) { return static_cast<const Lane<T>*>(lanes.sources[index])[i]; };
  for (uint32_t i = 0; i < lanes.count; ++i) {
    const auto [x, y] = TermsOf(source(0, i), source(1, i), source(Sources - 1, i));
    const Lane<T> partial = x + y;
    const Lane<T> sum = partial + (In == CarryIn::Flag ? lanes.carry[i] & 1 : static_cast<uint32_t>(In));
    static_cast<Lane<T>*>(lanes.result)[i] = sum;
    if (SetsFlag) lanes.carry[i] = partial < x || sum < partial;
  }
}

template <class T, auto TermsOf, size_t Sources, CarryIn First = CarryIn::Zero>
void addCarryChain(Forms& forms, const std::string& first, const std::string& next, const std::string& type) {
  forms.add(first + ".cc." + type, {runWithCarry<T, TermsOf, Sources, First, true>, Sources});
  forms.add(next + ".cc." + type, {runWithCarry<T, TermsOf, Sources, CarryIn::Flag, true>, Sources});
  forms.add(next + "." + type, {runWithCarry<T, TermsOf, Sources, CarryIn::Flag, false>, Sources});
}

template <class T, class Wide>
void addFormsOf(Forms& forms, const std::string& type) {
  using U = Signless<T>;
  forms.add("add." + type, fast<add<U>>());
  forms.add("sub." + type, fast<subtract<U>>());
  forms.add("mul.lo." + type, fast<multiply<U>>());
  forms.add("mad.lo." + type, fast<multiplyAdd<U>>());
  forms.add("mul.hi." + type, plain<multiplyHigh<T, Wide>>());
  forms.add("mad.hi." + type, plain<multiplyAddHigh<T, Wide>>());
  forms.add("div." + type, fast<divide<T>>());
  forms.add("rem." + type, fast<modulo<T>>());
  forms.add("min." + type, fast<minimum<T>>());
  forms.add("max." + type, fast<maximum<T>>());
  forms.add("sad." + type, plain<addDistance<T>>());
  if constexpr (std::is_signed_v<T>) {
    forms.add("neg." + type, fast<negate<T>>());
    forms.add("abs." + type, fast<absolute<T>>());
  }
  if constexpr (sizeof(T) < 8) {
    forms.add("mul.wide." + type, fast<multiplyWide<T, Wide>>());
    forms.add("mad.wide." + type, fast<multiplyAddWide<T, Wide>>());
  }
  if constexpr (sizeof(T) > 2) {
    addCarryChain<U, termsOfSum<U>, 2>(forms, "add", "addc", type);
    addCarryChain<U, termsOfDifference<U>, 2, CarryIn::One>(forms, "sub", "subc", type);
    addCarryChain<U, termsOfLow<U>, 3>(forms, "mad.lo", "madc.lo", type);
    addCarryChain<T, termsOfHigh<T, Wide>, 3>(forms, "mad.hi", "madc.hi", type);
  }
}

template <class T>
void addPackedFormsOf(Forms& forms, const std::string& type) {
  forms.add("mul24.lo|hi." + type, plain<multiply24<T>>());
  forms.add("mad24.lo|hi." + type, plain<multiplyAdd24<T>>());
  forms.add("dp4a." + type + ".u32", plain<dotProduct<T, uint32_t, 4>>());
  forms.add("dp4a." + type + ".s32", plain<dotProduct<T, int32_t, 4>>());
  forms.add("dp2a.lo|hi." + type + ".u32", plain<dotProduct<T, uint32_t, 2>>());
  forms.add("dp2a.lo|hi." + type + ".s32", plain<dotProduct<T, int32_t, 2>>());
}

}  // namespace

void addIntegerForms(Forms& forms) {
  addFormsOf<uint16_t, uint32_t>(forms, "u16");
  addFormsOf<int16_t, int32_t>(forms, "s16");
  addFormsOf<uint32_t, uint64_t>(forms, "u32");
  addFormsOf<int32_t, int64_t>(forms, "s32");
  addFormsOf<uint64_t, __uint128_t>(forms, "u64");
  addFormsOf<int64_t, __int128_t>(forms, "s64");
  addPackedFormsOf<uint32_t>(forms, "u32");
  addPackedFormsOf<int32_t>(forms, "s32");
  forms.add("vabsdiff2.u32.u32.u32", plain<pieceDistances<2, false>>());
  forms.add("vabsdiff4.u32.u32.u32", plain<pieceDistances<4, false>>());
  forms.add("vabsdiff2.u32.u32.u32.add", plain<pieceDistances<2, true>>());
  forms.add("vabsdiff4.u32.u32.u32.add", plain<pieceDistances<4, true>>());
  forms.add("add.sat.s32", plain<addSaturated>());
  forms.add("sub.sat.s32", plain<subtractSaturated>());
  forms.add("mad.hi.sat.s32", plain<multiplyAddSaturated>());
  forms.add("mad24.hi.sat.s32", plain<multiplyAdd24<int32_t>>());
}

}  // namespace gridlens::cpu::arithmetic

#include <algorithm>

#include "cpu/arithmetic_forms.hpp"

namespace gridlens::cpu::arithmetic {
namespace {

template <class T>
T copy(T a) {
  return a;
}
template <class T>
T bitAnd(T a, T b) {
  return a & b;
}
template <class T>
T bitOr(T a, T b) {
  return a | b;
}
template <class T>
T bitXor(T a, T b) {
  return a ^ b;
}
template <class T>
T bitNot(T a) {
  return ~a;
}
template <class T>
T isZero(T a) {
  return a == 0;
}

// Loops over bool vectorise badly.
template <auto Function, class... Predicates>
uint32_t onPredicates(Predicates... predicates) {
  return Function(predicates...) & 1;
}

template <class T>
T shiftLeft(T a, uint32_t amount) {
  return amount < kBits<T> ? toLane(a) << (Lane<T>{amount} % kBits<T>) : 0;
}

template <class T>
T shiftRight(T a, uint32_t amount) {
  const T shifted = a >> Lane<T>{std::min(amount, kBits<T> - 1)};
  return std::is_signed_v<T> || amount < kBits<T> ? shifted : 0;
}

template <class T>
T lowBits(uint32_t count) {
  return ~shiftLeft(~T{0}, count);
}

uint32_t limited(Mode mode, uint32_t amount) { return mode.clamp ? std::min(amount, 32U) : amount % 32; }
uint64_t joined(uint32_t low, uint32_t high) { return uint64_t{high} << 32 | low; }

uint32_t funnelLeft(Mode mode, uint32_t low, uint32_t high, uint32_t amount) {
  return joined(low, high) << limited(mode, amount) >> 32;
}
uint32_t funnelRight(Mode mode, uint32_t low, uint32_t high, uint32_t amount) {
  return joined(low, high) >> limited(mode, amount);
}

uint32_t bitMask(Mode mode, uint32_t start, uint32_t length) {
  return shiftLeft(lowBits<uint32_t>(limited(mode, length)), limited(mode, start));
}

template <class T>
T extractField(T a, uint32_t start, uint32_t length) {
  const uint32_t spare = kBits<T> - std::min(length % 256, kBits<T>);
  return shiftRight(shiftLeft(shiftRight(a, start % 256), spare), spare);
}

template <class T>
T extend(Mode mode, T a, uint32_t length) {
  return extractField(a, 0, limited(mode, length));
}

template <class T>
T insertField(T field, T into, uint32_t start, uint32_t length) {
  const T mask = shiftLeft(lowBits<T>(length % 256), start % 256);
  return (into & ~mask) | (shiftLeft(field, start % 256) & mask);
}

template <class T>
uint32_t countOnes(T a) {
  return std::popcount(a);
}
template <class T>
uint32_t countLeadingZeros(T a) {
  return std::countl_zero(a);
}

template <class T>
T reverse(T a) {
  T reversed = 0;
  for (uint32_t i = 0; i < kBits<T>; ++i, a >>= 1) reversed = reversed << 1 | (a & 1);
  return reversed;
}

// The highest bit that differs from the sign.
template <class T>
uint32_t findHighest(Mode mode, T a) {
  const Lane<T> bits = std::cmp_less(a, 0) ? ~a : a;
  if (bits == 0) return UINT32_MAX;
  return mode.shiftAmount ? std::countl_zero(bits) : std::bit_width(bits) - 1;
}

uint32_t findNthOne(uint32_t mask, uint32_t base, int32_t offset) {
  if (offset == 0) return (shiftRight(mask, base) & 1) != 0 ? base : UINT32_MAX;
  if (offset == INT32_MIN) return 0;  // Not in the manual, but what the hardware gives.
  const int32_t step = offset > 0 ? 1 : -1;
  for (uint32_t at = base; at < 32; at += step) {
    if ((mask >> at & 1) != 0) offset -= step;
    if (offset == 0) return at;
  }
  return UINT32_MAX;
}

uint32_t lookUpLogic(uint32_t a, uint32_t b, uint32_t c, uint32_t table) {
  uint32_t result = 0;
  for (uint32_t row = 0; row < 8; ++row)
    if ((table >> row & 1) != 0) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  return result;
}

// Each hexadecimal digit of `selector` picks a byte; its top bit asks for that byte's sign instead.
uint32_t permute(uint32_t low, uint32_t high, uint32_t selector) {
  uint32_t result = 0;
  for (uint32_t i = 0; i < 4; ++i, selector >>= 4) {
    const uint32_t byte = joined(low, high) >> (8 * (selector & 7)) & 0xff;
    result |= (selector & 8 ? (byte >> 7) * 0xff : byte) << (8 * i);
  }
  return result;
}

template <uint16_t... Selectors>
uint32_t permuteBy(uint32_t low, uint32_t high, uint32_t choice) {
  return permute(low, high, std::array{Selectors...}[choice % 4]);
}

template <class T>
void addLogic(Forms& forms, const std::string& bits) {
  using Signed = std::make_signed_t<T>;
  forms.add("mov.b" + bits + "|u" + bits, fast<copy<T>>());
  forms.add("mov.s" + bits, fast<copy<Signless<Signed>>>());
  forms.add("and.b" + bits, fast<bitAnd<T>>());
  forms.add("or.b" + bits, fast<bitOr<T>>());
  forms.add("xor.b" + bits, fast<bitXor<T>>());
  forms.add("not.b" + bits, fast<bitNot<T>>());
  forms.add("cnot.b" + bits, plain<isZero<T>>());
  forms.add("shl.b" + bits, fast<shiftLeft<T>>());
  forms.add("shr.b" + bits + "|u" + bits, fast<shiftRight<T>>());
  forms.add("shr.s" + bits, fast<shiftRight<Signed>>());
}

template <class T>
void addFields(Forms& forms, const std::string& bits) {
  using Signed = std::make_signed_t<T>;
  forms.add("mov.f" + bits, fast<copy<T>>());
  forms.add("popc.b" + bits, plain<countOnes<T>>());
  forms.add("clz.b" + bits, plain<countLeadingZeros<T>>());
  forms.add("brev.b" + bits, plain<reverse<T>>());
  forms.add("bfind.shiftamt?.u" + bits, plain<findHighest<T>>());
  forms.add("bfind.shiftamt?.s" + bits, plain<findHighest<Signed>>());
  forms.add("bfe.u" + bits, plain<extractField<T>>());
  forms.add("bfe.s" + bits, plain<extractField<Signed>>());
  forms.add("bfi.b" + bits, plain<insertField<T>>());
}

void addPermutations(Forms& forms) {
  forms.add("prmt.b32", plain<permute>());
  forms.add("prmt.b32.f4e", plain<permuteBy<0x3210, 0x4321, 0x5432, 0x6543>>());
  forms.add("prmt.b32.b4e", plain<permuteBy<0x5670, 0x6701, 0x7012, 0x0123>>());
  forms.add("prmt.b32.rc8", plain<permuteBy<0x0000, 0x1111, 0x2222, 0x3333>>());
  forms.add("prmt.b32.ecl", plain<permuteBy<0x3210, 0x3211, 0x3222, 0x3333>>());
  forms.add("prmt.b32.ecr", plain<permuteBy<0x0000, 0x1110, 0x2210, 0x3210>>());
  forms.add("prmt.b32.rc16", plain<permuteBy<0x1010, 0x3232, 0x1010, 0x3232>>());
}

}  // namespace

void addBitForms(Forms& forms) {
  addLogic<uint16_t>(forms, "16");
  addLogic<uint32_t>(forms, "32");
  addLogic<uint64_t>(forms, "64");
  addFields<uint32_t>(forms, "32");
  addFields<uint64_t>(forms, "64");
  addPermutations(forms);
  forms.add("mov.pred", fast<onPredicates<copy<uint32_t>, uint32_t>>());
  forms.add("not.pred", fast<onPredicates<bitNot<uint32_t>, uint32_t>>());
  forms.add("and.pred", fast<onPredicates<bitAnd<uint32_t>, uint32_t, uint32_t>>());
  forms.add("or.pred", fast<onPredicates<bitOr<uint32_t>, uint32_t, uint32_t>>());
  forms.add("xor.pred", fast<onPredicates<bitXor<uint32_t>, uint32_t, uint32_t>>());
  forms.add("shf.l.clamp|wrap.b32", plain<funnelLeft>());
  forms.add("shf.r.clamp|wrap.b32", plain<funnelRight>());
  forms.add("bmsk.clamp|wrap.b32", plain<bitMask>());
  forms.add("szext.clamp|wrap.u32", plain<extend<uint32_t>>());
  forms.add("szext.clamp|wrap.s32", plain<extend<int32_t>>());
  forms.add("fns.b32", plain<findNthOne>());
  forms.add("lop3.b32", plain<lookUpLogic>());
}

}  // namespace gridlens::cpu::arithmetic

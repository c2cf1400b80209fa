#include "cpu/arithmetic_formats.hpp"

#include <algorithm>

namespace gridlens::cpu::arithmetic {
namespace {

bool roundsAway(bool negative, Rounding rounding) { return rounding == (negative ? Rounding::Down : Rounding::Up); }

uint64_t dropBits(bool negative, uint64_t significand, int count, Rounding rounding) {
  if (count <= 0) return significand << -count;
  const uint64_t kept = count < 64 ? significand >> count : 0;
  // The dropped bits as a fraction of 2^64. Far below a half, it only matters that there are some.
  const uint64_t dropped = count <= 64 ? significand << (64 - count) : 1;
  constexpr uint64_t kHalf = uint64_t{1} << 63;
  if (rounding == Rounding::Nearest) return kept + (dropped > kHalf || (dropped == kHalf && kept % 2 == 1));
  return kept + (dropped != 0 && roundsAway(negative, rounding));
}

}  // namespace

Format formatOf(ptx::Type type) {
  if (type == ptx::Type::F64) return {52, 11};
  if (type == ptx::Type::F32) return {23, 8};
  return type == ptx::Type::F16 || type == ptx::Type::F16x2 ? Format{10, 5} : Format{7, 8};
}

double Format::decode(uint64_t bits) const {
  const uint64_t fraction = bits % smallestNormal();
  const int exponent = static_cast<int>((bits & infinity()) >> fractionBits);
  const uint64_t significand = exponent == 0 ? fraction : fraction + smallestNormal();
  double magnitude = std::ldexp(static_cast<double>(significand), std::max(exponent, 1) - bias() - fractionBits);
  if ((bits & infinity()) == infinity()) magnitude = fraction == 0 ? INFINITY : NAN;
  return (bits & sign()) != 0 ? -magnitude : magnitude;
}

uint64_t Format::encode(double value, Rounding rounding) const {
  if (std::isnan(value)) return nan();
  if (std::isinf(value)) return value < 0 ? sign() | infinity() : infinity();
  int exponent = 0;
  const auto significand = static_cast<uint64_t>(std::frexp(std::abs(value), &exponent) * 0x1p53);
  return encode(std::signbit(value), significand, exponent - 53, rounding);
}

uint64_t Format::encodeFlushed(double value, Rounding rounding) const {
  const uint64_t doubled = encode(2 * value, rounding);
  return doubled % sign() < 2 * smallestNormal() ? doubled & sign() : encode(value, rounding);
}

uint64_t Format::encode(bool negative, uint64_t significand, int exponent, Rounding rounding) const {
  const uint64_t signBit = negative ? sign() : 0;
  if (significand == 0) return signBit;
  const int leading = std::max(exponent + 63 - std::countl_zero(significand), 1 - bias());
  // The leading one, and a carry out of the rounding, add themselves to the exponent field.
  const uint64_t magnitude = (leading + bias() - 1) * smallestNormal() +
                             dropBits(negative, significand, leading - fractionBits - exponent, rounding);
  const bool reachesInfinity = rounding == Rounding::Nearest || roundsAway(negative, rounding);
  return signBit | std::min(magnitude, reachesInfinity ? infinity() : infinity() - 1);
}

}  // namespace gridlens::cpu::arithmetic

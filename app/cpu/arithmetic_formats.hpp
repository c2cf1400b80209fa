#pragma once

#include <cmath>
#include <limits>

#include "cpu/arithmetic_forms.hpp"

// How a GPU reads and writes floating-point numbers.
namespace gridlens::cpu::arithmetic {

// A binary format of IEEE 754's kind.
struct Format {
  int fractionBits;
  int exponentBits;

  constexpr uint64_t sign() const { return uint64_t{1} << (fractionBits + exponentBits); }
  constexpr uint64_t smallestNormal() const { return uint64_t{1} << fractionBits; }
  constexpr uint64_t infinity() const { return sign() - smallestNormal(); }
  constexpr uint64_t nan() const { return sign() - 1; }
  constexpr int bias() const { return (1 << (exponentBits - 1)) - 1; }
  constexpr uint64_t one() const { return bias() * smallestNormal(); }
  constexpr uint64_t flushed(uint64_t bits) const { return (bits & infinity()) == 0 ? bits & sign() : bits; }

  double decode(uint64_t bits) const;
  uint64_t encode(double value, Rounding rounding = Rounding::Nearest) const;
  // As .ftz does it: zero if the value is subnormal when rounded to the full precision.
  uint64_t encodeFlushed(double value, Rounding rounding = Rounding::Nearest) const;
  // The number ±significand × 2^exponent.
  uint64_t encode(bool negative, uint64_t significand, int exponent, Rounding rounding) const;
};

Format formatOf(ptx::Type type);  // Of each half, for a pair.

inline bool isPair(ptx::Type type) { return type == ptx::Type::F16x2 || type == ptx::Type::Bf16x2; }

// Single-precision instructions all give this one NaN. Doubles keep their payload, as on the host.
inline float canonical(float value) { return std::isnan(value) ? std::bit_cast<float>(0x7fffffff) : value; }
inline double canonical(double value) { return value; }

template <class T>
T flushed(T value) {
  return std::abs(value) < std::numeric_limits<T>::min() ? std::copysign(T{0}, value) : value;
}

template <class T>
T flushed(Mode mode, T value) {
  return mode.ftz ? flushed(value) : value;
}

// Applies .sat, which makes NaN zero, and .relu, which keeps it.
template <class T>
T clamped(Mode mode, T value) {
  if (mode.sat) return value > 0 ? std::min(value, T{1}) : 0;
  return mode.relu && value <= 0 ? 0 : value;
}

// A NaN loses against a number, and -0 is below +0.
template <class T>
T lesser(T a, T b) {
  const T either = fromLane<T>(toLane(a) | toLane(b));
  return a == b ? either : (b < a || std::isnan(a) ? b : a);
}

template <class T>
T greater(T a, T b) {
  const T both = fromLane<T>(toLane(a) & toLane(b));
  return a == b ? both : (b > a || std::isnan(a) ? b : a);
}

}  // namespace gridlens::cpu::arithmetic

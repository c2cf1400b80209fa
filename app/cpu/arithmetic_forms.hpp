#pragma once

#include <xmmintrin.h>

#include <bit>
#include <cfenv>
#include <string>
#include <type_traits>
#include <unordered_map>
#include <utility>

#include "cpu/arithmetic.hpp"

// An instruction is written as a plain function of one thread's values. `fast`, `plain` and `rounded` turn it into a
// loop over lanes, and `Forms` lists the spellings that it stands for.
namespace gridlens::cpu::arithmetic {

enum class Rounding : uint8_t { Nearest, Zero, Down, Up };
enum class Combine : uint8_t { None, And, Or, Xor };

// A comparison is the set of outcomes that make it true.
constexpr uint32_t kLess = 1;
constexpr uint32_t kEqual = 2;
constexpr uint32_t kGreater = 4;
constexpr uint32_t kUnordered = 8;

// An opcode's modifiers. A function that needs them takes this as its first parameter.
struct Mode {
  ptx::Type type;
  ptx::Type secondType;
  uint8_t outcomes : 4;
  Combine combine : 2;
  Rounding rounding : 2;
  bool toIntegral : 1;
  bool ftz : 1;
  bool sat : 1;
  bool relu : 1;
  bool keepsNan : 1;
  bool clamp : 1;
  bool hi : 1;
  bool shiftAmount : 1;
};

struct Loop {
  decltype(Arithmetic::run) run = nullptr;
  size_t sources = 0;
};

class Forms {
 public:
  // A pattern is an opcode with choices: in "min.ftz?.f16|f16x2", '|' separates them and '?' allows none.
  // The first loop given for a form stays, so special cases come before general ones.
  void add(std::string_view pattern, Loop loop) { expand("", pattern, loop); }
  const std::unordered_map<std::string, Loop>& loops() const { return loops_; }

 private:
  void expand(const std::string& start, std::string_view rest, Loop loop);

  std::unordered_map<std::string, Loop> loops_;
};

void addIntegerForms(Forms& forms);
void addBitForms(Forms& forms);
void addFloatForms(Forms& forms);
void addHalfForms(Forms& forms);
void addComparisonForms(Forms& forms);
void addConversionForms(Forms& forms);
const Forms& allForms();

template <class T>
using Lane = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

template <class T>
constexpr uint32_t kBits = sizeof(T) * 8;

// Where the sign changes no bit of a result, signed and unsigned types share one loop.
template <class T>
using Signless = std::conditional_t<sizeof(T) == 2, T, Lane<T>>;

template <class T>
T fromLane(Lane<T> bits) {
  if constexpr (std::is_same_v<T, bool>)
    return (bits & 1) != 0;
  else if constexpr (std::is_floating_point_v<T>)
    return std::bit_cast<T>(bits);
  else
    return static_cast<T>(bits);
}

template <class T>
Lane<T> toLane(T value) {
  if constexpr (std::is_floating_point_v<T>)
    return std::bit_cast<Lane<T>>(value);
  else
    return static_cast<Lane<T>>(value);
}

template <class Result, class... Sources>
struct Signature {
  static constexpr size_t kSources = sizeof...(Sources);

  template <auto Function, size_t... I>
  [[gnu::always_inline]] static void run(const Lanes& lanes, Mode mode, std::index_sequence<I...>) {
    auto* const result = static_cast<Lane<Result>*>(lanes.result);
    const std::array<const void*, kSources> sources{lanes.sources[I]...};
    const size_t count = lanes.count & ~7U;  // Tells the compiler that no lanes are left over.
#pragma omp simd simdlen(8)
    for (size_t i = 0; i < count; ++i) {
      if constexpr (std::is_invocable_v<decltype(Function), Sources...>)
        result[i] = toLane(Function(fromLane<Sources>(static_cast<const Lane<Sources>*>(sources[I])[i])...));
      else
        result[i] = toLane(Function(mode, fromLane<Sources>(static_cast<const Lane<Sources>*>(sources[I])[i])...));
    }
  }
};

template <class Result, class... Sources>
Signature<Result, Sources...> signatureOf(Result (*)(Sources...));
template <class Result, class... Sources>
Signature<Result, Sources...> signatureOf(Result (*)(Mode, Sources...));

template <auto Function>
constexpr size_t kSourcesOf = decltype(signatureOf(Function))::kSources;

template <auto Function>
[[gnu::always_inline]] inline void runInline(const Lanes& lanes, uint32_t variant) {
  decltype(signatureOf(Function))::template run<Function>(lanes, std::bit_cast<Mode>(variant),
                                                          std::make_index_sequence<kSourcesOf<Function>>());
}

// Never inlined, so that no arithmetic moves across a change of the rounding mode.
template <auto Function>
[[gnu::noinline]] void runAnywhere(const Lanes& lanes, uint32_t variant) {
  runInline<Function>(lanes, variant);
}

template <auto Function>
[[gnu::target("avx2,fma"), gnu::flatten]] void runWithAvx2(const Lanes& lanes, uint32_t variant) {
  runInline<Function>(lanes, variant);
}

template <auto Function>
void runRounded(const Lanes& lanes, uint32_t variant) {
  constexpr std::array kDirections{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  const auto mode = std::bit_cast<Mode>(variant);
  std::fesetround(kDirections[static_cast<size_t>(mode.rounding)]);
  _MM_SET_FLUSH_ZERO_MODE(mode.ftz ? _MM_FLUSH_ZERO_ON : _MM_FLUSH_ZERO_OFF);
  runAnywhere<Function>(lanes, variant);
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_OFF);
  std::fesetround(FE_TONEAREST);
}

template <auto Function>
Loop plain() {
  return {runAnywhere<Function>, kSourcesOf<Function>};
}

// For what kernels spend their time in.
template <auto Function>
Loop fast() {
  const bool hasAvx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  return {hasAvx2 ? runWithAvx2<Function> : runAnywhere<Function>, kSourcesOf<Function>};
}

// The processor rounds, and flushes tiny results, as the opcode says.
template <auto Function>
Loop rounded() {
  return {runRounded<Function>, kSourcesOf<Function>};
}

}  // namespace gridlens::cpu::arithmetic

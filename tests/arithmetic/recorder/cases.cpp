#include "arithmetic/recorder/cases.hpp"

#include <algorithm>
#include <random>

#include "cpu/arithmetic_formats.hpp"

namespace gridlens::test {
namespace {

using cpu::arithmetic::Format;
using cpu::arithmetic::formatOf;
using cpu::arithmetic::isPair;
using ptx::Type;

// Each list starts with what matters most, since forms with several sources take only its start.
Column integerEdges(uint32_t bits) {
  const uint64_t top = uint64_t{1} << (bits - 1);
  Column edges{0, 1, ~0ULL, top, top - 1, 2, 7, 31, 32, 33, 0x9e3779b97f4a7c15, 0 - 7ULL, 64, 16, 255, 256};
  edges.insert(edges.end(), {top + 1, ~1ULL, 3, 15, 63, 65, 257, 0x800000, 0x12345678, 65504, 65519, 65520});
  for (uint32_t power = 7; power < bits; ++power)
    for (const uint64_t near : {(1ULL << power) - 1, 1ULL << power, (1ULL << power) + 1, (1ULL << power) + 3})
      edges.insert(edges.end(), {near, 0 - near});
  return edges;
}

Column floatEdges(Format format) {
  const uint64_t one = format.one();
  const uint64_t normal = format.smallestNormal();
  const uint64_t infinity = format.infinity();
  Column edges;
  const auto add = [&](uint64_t bits) { edges.insert(edges.end(), {bits, bits | format.sign()}); };
  const uint64_t quietNan = infinity + normal / 2 + normal / 8;
  for (const uint64_t bits :
       Column{0, one, infinity, quietNan, 1, normal, infinity - 1, one - 1, format.encode(3.0), one + 1, normal - 1,
              infinity + normal / 4 + 1, one - normal, normal + 1, 2 * normal - 1,
              one - (format.fractionBits + 1) * normal, format.encode(0.1), infinity - normal})
    add(bits);
  for (const double value : {1.5,       2.5,       3.14159265358979, 127.5,           128.0,    255.5,         140.0,
                             32767.5,   65504.0,   65520.0,          65535.5,         0x1p-14,  0x1p-24,       0x1p-25,
                             0x1.002p0, 0x1.006p0, 0x1.01p0,         0x1.000001p0,    0x1p31,   0x1p32,        0x1p63,
                             0x1p64,    0x1p-126,  0x1.fffffep-127,  0x1.ffffffp-127, 0x1p-150, 0x1.ffffffp127})
    for (const int step : {-1, 0, 1}) add((format.encode(value) + step) % format.sign());
  return edges;
}

Column edgesOf(Type type) {
  if (type == Type::Pred) return {0, 1};
  if (!ptx::isFloat(type)) return integerEdges(8 * ptx::bytesOf(type));
  const Column edges = floatEdges(formatOf(type));
  Column pairs = edges;
  for (size_t i = 0; isPair(type) && i < edges.size(); ++i) pairs[i] |= edges[(i + 3) % edges.size()] << 16;
  return pairs;
}

// Any bits at all or, for half of the rows, a number of ordinary size.
uint64_t randomValue(Type type, bool ordinary, std::mt19937_64& random) {
  const uint64_t bits = random();
  if (type == Type::Pred) return bits % 2;
  if (!ordinary) return bits;
  if (!ptx::isFloat(type)) return bits >> random() % 64;
  const uint64_t number =
      formatOf(type).encode(std::ldexp(static_cast<int64_t>(bits), static_cast<int>(random() % 8) - 66));
  return isPair(type) ? number | number << 16 : number;
}

size_t edgesForEachSource(const Form& form, size_t sources) {
  if (sources == 1) return form.isApproximate() ? 80 : SIZE_MAX;
  if (sources == 2) return form.isApproximate() ? 16 : 36;
  return sources == 3 ? 24 : 11;
}

// The manual gives a meaning only to some values of a few operands.
void keepDefined(const Form& form, std::vector<Column>& inputs) {
  if (form.opcode.is("lop3")) std::ranges::fill(inputs[3], kTruthTable);
  if (form.opcode.is("fns"))
    for (uint64_t& base : inputs[1]) base %= 32;
  if (form.opcode.is("bfe") || form.opcode.is("bfi"))
    for (size_t source = form.sources - 2; source < form.sources; ++source)
      for (uint64_t& value : inputs[source]) value %= 256;
}

// A column as the engine keeps it.
struct Register {
  Register(Type type, const Column& values)
      : wide(ptx::bytesOf(type) == 8), longs(values), words(values.begin(), values.end()) {}
  void* data() { return wide ? static_cast<void*>(longs.data()) : words.data(); }
  Column values() const { return wide ? longs : Column(words.begin(), words.end()); }

  bool wide;
  Column longs;
  std::vector<uint32_t> words;
};

}  // namespace

std::vector<Form> allForms() {
  std::vector<Form> forms;
  for (const auto& [text, loop] : cpu::arithmetic::allForms().loops()) forms.push_back({text, loop.sources});
  std::ranges::sort(forms, {}, [](const Form& form) -> const std::string& { return form.opcode.text(); });
  return forms;
}

std::vector<Column> inputsOf(const Form& form) {
  std::vector<Type> types(form.sources + form.opcode.usesCarry(), Type::Pred);
  for (size_t i = 0; i < form.sources; ++i) types[i] = form.opcode.operandType(i + 1);
  const size_t most = edgesForEachSource(form, types.size() - std::ranges::count(types, Type::Pred));

  std::vector<Column> edges;
  size_t combinations = 1;
  for (const Type type : types) {
    edges.push_back(edgesOf(type));
    edges.back().resize(std::min(most, edges.back().size()));
    combinations *= edges.back().size();
  }

  const size_t rows = (combinations + (form.isApproximate() ? 64 : 512)) / 8 * 8;
  std::mt19937_64 random(1);
  std::vector<Column> inputs(types.size(), Column(rows));
  for (size_t i = 0, period = 1; i < types.size(); period *= edges[i++].size())
    for (size_t row = 0; row < rows; ++row)
      inputs[i][row] =
          row < combinations ? edges[i][row / period % edges[i].size()] : randomValue(types[i], row % 2 == 0, random);
  keepDefined(form, inputs);
  return inputs;
}

Column computeOnCpu(const Form& form, const std::vector<Column>& inputs) {
  std::vector<Register> sources;
  sources.reserve(form.sources);
  Register carry(Type::Pred, inputs.back());
  cpu::Lanes lanes{.carry = carry.words.data(), .count = static_cast<uint32_t>(inputs[0].size())};
  for (size_t i = 0; i < form.sources; ++i)
    lanes.sources[i] = sources.emplace_back(form.opcode.operandType(i + 1), inputs[i]).data();

  // The result overwrites a source where it can, as that is the harder case.
  Register separate(form.opcode.operandType(0), inputs[0]);
  Register& result = separate.wide == sources[0].wide ? sources[0] : separate;
  lanes.result = result.data();
  const cpu::Arithmetic arithmetic = cpu::arithmeticFor(form.opcode, form.sources);
  arithmetic.run(lanes, arithmetic.variant);

  Column results = result.values();
  if (form.opcode.usesCarry()) results.insert(results.end(), carry.words.begin(), carry.words.end());
  return results;
}

Column summaryOf(const Form& form, const Column& results) {
  if (form.isApproximate()) return results;
  uint64_t hash = results.size();
  for (const uint64_t result : results) {
    hash = (hash ^ result) * 0x9e3779b97f4a7c15;
    hash ^= hash >> 29;
  }
  return {hash >> 32};
}

}  // namespace gridlens::test

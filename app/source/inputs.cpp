#include "source/inputs.hpp"

#include <cstring>

#include "base/error.hpp"
#include "model/large_memory.hpp"
#include "model/pieces.hpp"
#include "model/pool.hpp"
#include "source/numbers.hpp"
#include "source/text.hpp"

namespace gridlens::source {
namespace {

using Kind = Input::Kind;

constexpr size_t kSpareBytes = size_t{1} << 28;
constexpr uint64_t kQuickBytes = 1 << 16;
constexpr uint64_t kMaxTable = 1 << 16;

// SplitMix64's mixer: the same numbers on every platform, and each from its index alone.
uint64_t mixed(uint64_t x) {
  x = (x + 1) * 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

std::string describe(const ptx::DataType& type) {
  std::string text = std::to_string(type.bytes);
  for (const ptx::Part& part : type.parts)
    text += fmt::format(" {}@{}", part.isBool ? "bool" : nameOf(part.type), part.offset);
  return text;
}

template <size_t kBytes>
void spread(Bytes& bytes, uint32_t offset, uint32_t stride, auto bitsAt) {
  const uint64_t elements = bytes.size() < offset + kBytes ? 0 : (bytes.size() - offset - kBytes) / stride + 1;
  inPieces(elements, [&](uint64_t begin, uint64_t end) {
    const auto own = bitsAt;  // A copy, which no store can change.
    std::byte* at = bytes.data() + offset + begin * stride;
    for (uint64_t element = begin, step = stride; element < end; ++element, at += step) {
      const uint64_t bits = own(element);
      std::memcpy(at, &bits, kBytes);
    }
  });
}

// Gives one part of each element the value `low + step(element)`, where steps are below `steps`.
void fillPart(Bytes& bytes, const ptx::Part& part, uint32_t stride, Number low, uint64_t steps, auto step) {
  // A bool takes the lowest bit, which makes true and false about as common.
  const auto bitsOfStep = [low, type = part.type, mask = part.isBool ? 1 : UINT64_MAX](uint64_t index) {
    return bitsOf(low + index, type) & mask;
  };
  std::vector<uint64_t> table(steps <= kMaxTable ? steps : 0);
  for (size_t i = 0; i < table.size(); ++i) table[i] = bitsOfStep(i);
  const auto bitsAt = [=, known = std::span(table)](uint64_t element) {
    return known.empty() ? bitsOfStep(step(element)) : known[step(element)];
  };
  switch (bytesOf(part.type)) {
    case 1: return spread<1>(bytes, part.offset, stride, bitsAt);
    case 2: return spread<2>(bytes, part.offset, stride, bitsAt);
    case 4: return spread<4>(bytes, part.offset, stride, bitsAt);
    default: return spread<8>(bytes, part.offset, stride, bitsAt);
  }
}

void requireFit(Number number, const ptx::Part& part, const Buffer& buffer) {
  if (!fits(number, part.type))
    fail("{} does not fit in {}{}, which is {}", numberText(number), buffer.name, part.name,
         scalarType(part.type).name);
}

// Pointers stay null.
Bytes generated(const Buffer& buffer, const Input& input) {
  Bytes bytes = zeroBytes(buffer.bytes);
  uint64_t seed = input.seed;
  for (const unsigned char letter : buffer.name) seed = mixed(seed ^ letter);
  for (const ptx::Part& part : buffer.type.parts) {
    if (part.pointee) continue;
    if (input.kind == Kind::Ramp) {
      const uint64_t period = input.period != 0 ? input.period : buffer.elements();
      fillPart(bytes, part, buffer.type.bytes, 0, period,
               [period](uint64_t element) { return element < period ? element : element % period; });
      continue;
    }
    const bool isRandom = input.kind == Kind::Random;
    const Number low = isRandom ? input.low : convertedFor(part, input.low), high = isRandom ? input.high : low;
    requireFit(low, part, buffer);
    requireFit(high, part, buffer);
    if (isRandom && !(high >= low && high - low <= UINT32_MAX))
      fail("{} cannot be random from {} to {}", buffer.name, numberText(low), numberText(high));
    const uint64_t steps = isRandom ? static_cast<uint64_t>(high - low) + 1 : 1;
    seed = mixed(seed);
    fillPart(bytes, part, buffer.type.bytes, low, steps,
             [seed, steps](uint64_t element) { return (mixed(seed + element) >> 32) * steps >> 32; });
  }
  return bytes;
}

// Cells past the end wait for the buffer to grow again.
Bytes withCells(const Buffer& buffer, const Input& input) {
  Bytes bytes = buffer.contents ? copyOfBytes(buffer.contents->host()) : Bytes(buffer.bytes);
  const std::vector<ptx::Part>& parts = buffer.type.parts;
  for (const auto& [element, text] : input.cells) {
    if (element >= buffer.bytes / buffer.type.bytes) break;
    const auto pieces = split(text, ",");
    if (pieces.size() != 1 && pieces.size() != parts.size())
      fail("\"{}\" has {} numbers, but an element of {} has {}", text, pieces.size(), buffer.name, parts.size());
    for (size_t i = 0; i < parts.size(); ++i) {
      const auto number = parseNumber(pieces[i % pieces.size()]);
      if (!number) fail("{}[{}] is set to \"{}\", which is not a number", buffer.name, element, text);
      const Number stored = convertedFor(parts[i], *number);
      requireFit(stored, parts[i], buffer);
      store(stored, parts[i].type, &bytes[element * buffer.type.bytes + parts[i].offset]);
    }
  }
  return bytes;
}

Bytes bitsOfCells(const Buffer& buffer, const Input& input) {
  Bytes bits((buffer.bytes + 7) / 8);
  for (const auto& [element, text] : input.cells) {
    if (element >= buffer.bytes / buffer.type.bytes) break;
    for (uint64_t i = element * buffer.type.bytes; i < (element + 1) * buffer.type.bytes; ++i)
      bits[i / 8] |= std::byte{1} << (i % 8);
  }
  return bits;
}

Inputs::File shared(Bytes bytes, Shape shape = {}) { return {shape, planeOf(std::move(bytes))}; }

std::string describe(const Buffer& buffer) {
  return fmt::format("{} {} {}", buffer.name, buffer.bytes, describe(buffer.type));
}

}  // namespace

Inputs::File Inputs::file(const std::string& path, const ptx::DataType& type) {
  return made_.get({fmt::format("{} {} {}", path, stampOf(path), describe(type))}, [&] {
    NpyData data = readNpy(path, type);
    return shared(std::move(data.bytes), data.shape);
  });
}

PlanePtr Inputs::plain(const Buffer& buffer, const Input& input, const Bytes& declared) {
  if (input.kind == Kind::Uninitialised) return nullptr;
  if (input.kind == Kind::File) {
    auto bytes = file(input.path, buffer.type).bytes;
    if (bytes->bytes() != buffer.bytes)
      fail("{} has {} elements, but {} has {}", input.path, bytes->bytes() / buffer.type.bytes, buffer.name,
           buffer.elements());
    return bytes;
  }
  // An element's value depends on its number alone, so one piece serves all sizes near this one.
  Buffer roomy = buffer;
  if (buffer.bytes > kQuickBytes) roomy.bytes = sizeClass(buffer.bytes);
  Key key{describe(roomy), input, declared};
  key.input.cells.clear();
  return made_
      .get(key,
           [&] {
             Bytes bytes = input.kind == Kind::Declared ? declared : generated(roomy, input);
             bytes.resize(roomy.bytes);
             return shared(std::move(bytes));
           })
      .bytes;
}

void Inputs::fill(Buffer& buffer, const Input& input, const Bytes& declared) {
  buffer.initialised = input.kind != Kind::Uninitialised;
  buffer.contents = plain(buffer, input, declared);
  if (input.cells.empty()) return;
  const std::string what = describe(buffer) + stampOf(input.path);
  buffer.contents =
      made_.get({what + " cells", input, declared}, [&] { return shared(withCells(buffer, input)); }).bytes;
  if (!buffer.initialised)
    buffer.initialisedBits =
        made_.get({what + " bits", input}, [&] { return shared(bitsOfCells(buffer, input)); }).bytes;
}

void Inputs::trim() {
  constexpr size_t kLeastCost = kSpareBytes / 64;
  size_t spare = 0;
  made_.dropIf([&](const File& made) {
    return made.bytes.use_count() == 1 && (spare += std::max(made.bytes->bytes(), kLeastCost)) > kSpareBytes;
  });
}

}  // namespace gridlens::source

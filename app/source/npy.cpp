#include "source/npy.hpp"

#include <fmt/ranges.h>

#include <array>
#include <cstring>
#include <fstream>

#include "base/error.hpp"
#include "model/limits.hpp"
#include "source/numbers.hpp"
#include "source/text.hpp"
#include "source/tokens.hpp"

namespace gridlens::source {
namespace {

using ptx::Type;

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr uint64_t kMaxHeaderBytes = 1 << 20;

// NumPy has no bfloat16, so it travels as the float that it widens to.
Type storedAs(Type type) { return type == Type::Bf16 ? Type::F32 : type; }

std::string codeOf(Type type) {
  const char kind = isFloat(type) ? 'f' : (isSigned(type) ? 'i' : 'u');
  return fmt::format("{}{}{}", bytesOf(type) == 1 ? '|' : '<', kind, bytesOf(type));
}

// One number in each record of a file.
struct Field {
  Type type = Type::None;
  uint64_t offset = 0;
  bool isBigEndian = false;
};

struct Layout {
  std::vector<Field> fields;
  uint64_t recordBytes = 0;
  std::vector<uint64_t> extents;
  bool isFortran = false;
  std::string_view data;

  void addField(std::string_view quoted, const std::string& path) {
    const std::string_view code = quoted.size() > 4 ? quoted.substr(2, quoted.size() - 3) : "?0";
    const auto bytes = static_cast<uint32_t>(bitsOf(parseNumber(code.substr(1)).value_or(0), Type::U32));
    const std::string kind = replaced(replaced(code.substr(0, 1), "i", "s"), "b", "u");
    const Type type = ptx::typeNamed(fmt::format("{}{}", kind, 8 * uint64_t{bytes}));
    if (type == Type::None && kind != "V")
      fail("{} holds data of type {}; we read integers, floats and booleans", path, quoted);
    if (type != Type::None) fields.push_back({type, recordBytes, quoted[1] == '>'});
    recordBytes += bytes;
  }

  // Where the record with that number in C's order lies.
  const char* record(uint64_t number) const {
    if (!isFortran) return data.data() + number * recordBytes;
    uint64_t place = 0;
    for (auto extent = extents.rbegin(); extent != extents.rend(); number /= *extent++)
      place = place * *extent + number % *extent;
    return data.data() + place * recordBytes;
  }

  Number number(uint64_t index) const {
    const Field& field = fields[index % fields.size()];
    std::array<std::byte, 8> bytes{};
    std::memcpy(bytes.data(), record(index / fields.size()) + field.offset, bytesOf(field.type));
    if (field.isBigEndian) std::reverse(bytes.begin(), bytes.begin() + bytesOf(field.type));
    return exactNumberAt(field.type, bytes.data());
  }
};

void readEntry(Layout& layout, std::string_view key, Tokens value, const std::string& path) {
  if (key.contains("fortran_order")) layout.isFortran = value[0] == "True";
  if (key.contains("shape"))
    for (const Token& token : value)
      if (token.isNumber()) layout.extents.push_back(bitsOf(parseNumber(token.text).value_or(0), Type::U64));
  if (!key.contains("descr")) return;
  if (value.size() < 3) return layout.addField(value[0].text, path);
  for (const Tokens field : splitAt(value.subspan(1, value.size() - 2), ","))
    layout.addField(field.size() == 5 ? field[3].text : textOf(value), path);
}

Layout layoutOf(std::string_view file, const std::string& path) {
  if (!file.starts_with(kMagic) || file.size() < 12)
    fail("{} is not a NumPy .npy file; make one with numpy.save", path);
  const size_t start = file[6] == 1 ? 10 : 12;
  uint32_t length = 0;
  std::memcpy(&length, file.data() + 8, start - 8);
  if (length > file.size() - start || length > kMaxHeaderBytes) fail("{} is damaged: its header is cut short", path);

  Layout layout{.data = file.substr(start + length)};
  const std::vector<Token> tokens = tokenize(between(file.substr(start, length), "{", "}"));
  for (const Tokens entry : splitAt(tokens, ","))
    if (entry.size() > 2) readEntry(layout, entry[0].text, entry.subspan(2), path);
  if (layout.fields.empty()) fail("{} is damaged: its header names no type", path);
  Number bytes = layout.recordBytes;
  for (const uint64_t extent : layout.extents) bytes *= extent;
  if (!(bytes > 0)) fail("{} is empty", path);
  if (bytes > layout.data.size())
    fail("{} is cut short: it has {} of its {} bytes of data", path, layout.data.size(), numberText(bytes));
  return layout;
}

Shape shapeOf(const Layout& layout, const ptx::DataType& type, const std::string& path) {
  std::vector<uint64_t> extents = layout.extents;
  if (layout.fields.size() != type.parts.size()) {
    if (layout.fields.size() != 1 || extents.empty() || extents.back() != type.parts.size())
      fail("a {} has {} numbers, so {} needs as many fields, or a last axis of that length", type.name,
           type.parts.size(), path);
    extents.pop_back();
  }
  if (extents.size() > 3) fail("{} has {} dimensions; a buffer has at most 3", path, extents.size());
  Shape shape{.rank = std::max(static_cast<int>(extents.size()), 1)};
  for (int axis = 0; axis < std::ssize(extents); ++axis)
    shape.size[axis] = static_cast<uint32_t>(extents[extents.size() - 1 - axis]);
  if (shape.size.count() * type.bytes > kMaxBufferBytes)
    fail("as {}, {} passes the limit of {} GiB for a buffer", type.name, path, kMaxBufferBytes >> 30);
  return shape;
}

// Numbers of one type with nothing between them, as in a float3.
bool isVector(const ptx::DataType& type) {
  return !type.parts.empty() && type.parts.size() * bytesOf(type.parts[0].type) == type.bytes &&
         std::ranges::all_of(type.parts, [&](const ptx::Part& part) { return part.type == type.parts[0].type; });
}

std::string recordType(const ptx::DataType& type) {
  std::vector<std::string> fields;
  uint32_t end = 0;
  const auto padTo = [&](uint32_t offset) {
    if (offset > end) fields.push_back(fmt::format("('', '|V{}')", offset - end));
  };
  for (const ptx::Part& part : type.parts) {
    padTo(part.offset);
    const std::string name = part.name.substr(part.name.starts_with('.') ? 1 : 0);
    fields.push_back(fmt::format("('{}', '{}')", name, codeOf(part.type == Type::Bf16 ? Type::U16 : part.type)));
    end = part.offset + bytesOf(part.type);
  }
  padTo(type.bytes);
  return fmt::format("[{}]", fmt::join(fields, ", "));
}

std::string headerFor(const ptx::DataType& type, const Shape& shape, uint64_t elements) {
  std::vector<uint64_t> extents{elements};
  if (shape.size.count() == elements) {
    extents = {shape.size.z, shape.size.y, shape.size.x};
    extents.erase(extents.begin(), extents.end() - shape.rank);
  }
  if (isVector(type) && type.parts.size() > 1) extents.push_back(type.parts.size());
  std::string text = fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({}{}), }}",
                                 isVector(type) ? "'" + codeOf(storedAs(type.parts[0].type)) + "'" : recordType(type),
                                 fmt::join(extents, ", "), extents.size() == 1 ? "," : "");
  const bool isLong = text.size() > 65000;
  const size_t start = isLong ? 12 : 10;
  text.append(63 - (start + text.size()) % 64, ' ') += '\n';
  const auto length = static_cast<uint32_t>(text.size());
  return std::string(kMagic) + static_cast<char>(isLong ? 2 : 1) + '\0' +
         std::string(reinterpret_cast<const char*>(&length), start - 8) + text;
}

}  // namespace

NpyData readNpy(const std::string& path, const ptx::DataType& type) {
  const std::string file = readFile(path, kMaxBufferBytes + kMaxHeaderBytes);
  const Layout layout = layoutOf(file, path);
  NpyData result{shapeOf(layout, type, path)};
  result.bytes.resize(result.shape.size.count() * type.bytes);
  const Field& first = layout.fields[0];
  if (isVector(type) && first.type == type.parts[0].type && layout.recordBytes == bytesOf(first.type) &&
      !first.isBigEndian && !layout.isFortran && std::ranges::none_of(type.parts, &ptx::Part::isBool)) {
    std::memcpy(result.bytes.data(), layout.data.data(), result.bytes.size());
    return result;
  }
  for (uint64_t element = 0, index = 0; element < result.shape.size.count(); ++element) {
    for (const ptx::Part& part : type.parts) {
      const Number number = convertedFor(part, layout.number(index++));
      const Type stored =
          part.type == Type::Bf16 && layout.fields.size() > 1 && !isVector(type) ? Type::U16 : part.type;
      if (!fits(number, stored))
        fail("element {} of {} is {}, which does not fit in {}", element, path, numberText(number), type.name);
      store(number, stored, result.bytes.data() + element * type.bytes + part.offset);
    }
  }
  return result;
}

void writeNpy(const std::string& path, const ptx::DataType& type, const Shape& shape,
              std::span<const std::byte> bytes) {
  const uint64_t elements = bytes.size() / type.bytes;
  bytes = bytes.first(elements * type.bytes);
  Bytes widened;
  if (isVector(type) && type.parts[0].type == Type::Bf16) {
    widened.resize(2 * bytes.size());
    for (size_t i = 0; i < bytes.size(); i += 2) std::memcpy(&widened[2 * i + 2], &bytes[i], 2);
    bytes = widened;
  }
  std::ofstream file(path, std::ios::binary);
  file << headerFor(type, shape, elements);
  file.write(reinterpret_cast<const char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
  if (!file.flush()) fail("cannot write {}: {}", path, std::generic_category().message(errno));
}

}  // namespace gridlens::source

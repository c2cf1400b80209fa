#include "ptx/type.hpp"

#include <array>

namespace gridlens::ptx {
namespace {

struct TypeFacts {
  std::string_view name;
  uint32_t bytes;
  std::string_view cppName;
};

// In the order of the enum.
constexpr std::array<TypeFacts, 20> kTypes{{
    {"", 0, "void"},
    {"pred", 1, "bool"},
    {"b8", 1, "unsigned char"},
    {"b16", 2, "unsigned short"},
    {"b32", 4, "unsigned"},
    {"b64", 8, "unsigned long long"},
    {"u8", 1, "unsigned char"},
    {"u16", 2, "unsigned short"},
    {"u32", 4, "unsigned"},
    {"u64", 8, "unsigned long long"},
    {"s8", 1, "char"},
    {"s16", 2, "short"},
    {"s32", 4, "int"},
    {"s64", 8, "long long"},
    {"f16", 2, "half"},
    {"f16x2", 4, "half2"},
    {"bf16", 2, "nv_bfloat16"},
    {"bf16x2", 4, "nv_bfloat162"},
    {"f32", 4, "float"},
    {"f64", 8, "double"},
}};

const TypeFacts& factsOf(Type type) { return kTypes[static_cast<size_t>(type)]; }

}  // namespace

Type typeNamed(std::string_view name) {
  for (size_t i = 1; i < kTypes.size(); ++i)
    if (kTypes[i].name == name) return static_cast<Type>(i);
  return Type::None;
}

std::string_view nameOf(Type type) { return factsOf(type).name; }

uint32_t bytesOf(Type type) { return factsOf(type).bytes; }

Type bitsType(uint32_t bytes) {
  if (bytes <= 2) return bytes == 1 ? Type::B8 : Type::B16;
  return bytes <= 4 ? Type::B32 : Type::B64;
}

DataType scalarType(Type type) { return {std::string(factsOf(type).cppName), bytesOf(type), {Part{.type = type}}}; }

}  // namespace gridlens::ptx

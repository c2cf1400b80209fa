#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace gridlens::ptx {

enum class Type : uint8_t {
  None,
  Pred,
  B8,
  B16,
  B32,
  B64,
  U8,
  U16,
  U32,
  U64,
  S8,
  S16,
  S32,
  S64,
  F16,
  F16x2,
  Bf16,
  Bf16x2,
  F32,
  F64
};

enum class Space : uint8_t { Generic, Global, Shared, Local, Constant, Param };

Type typeNamed(std::string_view name);  // "s32"; None for anything else.
std::string_view nameOf(Type type);
uint32_t bytesOf(Type type);
Type bitsType(uint32_t bytes);
inline bool isSigned(Type type) { return type >= Type::S8 && type <= Type::S64; }
inline bool isFloat(Type type) { return type >= Type::F16; }

struct DataType;

// One number or pointer inside a value.
struct Part {
  std::string name;  // The path from the value: "" for a plain number, ".x", ".rows[2].cells".
  uint32_t offset = 0;
  Type type = Type::None;                   // U64 for a pointer, U8 for a bool.
  std::shared_ptr<const DataType> pointee;  // Set for pointers only.
  bool pointsToConst = false;
  bool isBool = false;  // Compiled code relies on its byte being 0 or 1.
};

// A type of the user's program, flattened into its numbers and pointers.
struct DataType {
  std::string name;  // As in C++: "float", "float2", "Matrix", "const float *".
  uint32_t bytes = 0;
  std::vector<Part> parts;
};

// The C++ type of one PTX number: S32 gives "int".
DataType scalarType(Type type);

}  // namespace gridlens::ptx

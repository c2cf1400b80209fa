#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// DWARF 2, as NVIDIA's compilers write it into PTX: bytes in decimal, and addresses as names.
namespace gridlens::ptx::dwarf {

enum class Tag : uint16_t {
  None = 0,
  Array = 0x01,
  Class = 0x02,
  Enumeration = 0x04,
  Parameter = 0x05,
  Member = 0x0d,
  Pointer = 0x0f,
  Reference = 0x10,
  Structure = 0x13,
  Typedef = 0x16,
  Union = 0x17,
  Inheritance = 0x1c,
  Subrange = 0x21,
  Base = 0x24,
  Const = 0x26,
  Function = 0x2e,
  Variable = 0x34,
  Volatile = 0x35,
  Restrict = 0x37,
  RvalueReference = 0x42
};

enum class Attribute : uint16_t {
  None = 0,
  Location = 0x02,
  Name = 0x03,
  ByteSize = 0x0b,
  BitSize = 0x0d,
  LowPc = 0x11,
  UpperBound = 0x2f,
  AbstractOrigin = 0x31,
  Count = 0x37,
  MemberLocation = 0x38,
  Line = 0x3b,
  Encoding = 0x3e,
  Specification = 0x47,
  Type = 0x49,
  LinkageName = 0x2007
};

// What a location expression says: a register, or an offset from a symbol or from the start of a struct.
struct Place {
  std::string reg;
  std::string symbol;
  uint64_t offset = 0;
  std::string label;  // In a list of locations, where this one begins to hold.
};

struct Value {
  Attribute attribute{};
  uint64_t number = 0;  // For a reference, the other entry's key.
  std::string text;
  std::vector<Place> places;
};

struct Entry {
  Tag tag{};
  std::vector<Value> values;
  std::vector<const Entry*> children;
};

class Tree {
 public:
  // Throws Error where the sections are damaged.
  explicit Tree(std::string_view ptx);
  Tree(const Tree&) = delete;
  Tree& operator=(const Tree&) = delete;

  const std::vector<const Entry*>& units() const { return units_; }

  // An entry takes what it lacks from the declaration or the abstract function that it stands for.
  const Value* find(const Entry& entry, Attribute attribute) const;
  uint64_t number(const Entry& entry, Attribute attribute) const;
  std::string text(const Entry& entry, Attribute attribute) const;
  const Entry* typeOf(const Entry& entry) const;  // Null for void.

 private:
  const Entry* target(const Value* reference) const;

  std::map<uint64_t, Entry> entries_;
  std::vector<const Entry*> units_;
};

[[noreturn]] void damaged(std::string_view why);

}  // namespace gridlens::ptx::dwarf

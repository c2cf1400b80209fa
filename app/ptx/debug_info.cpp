#include "ptx/debug_info.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "ptx/dwarf.hpp"

namespace gridlens::ptx {
namespace {

using dwarf::Attribute;
using dwarf::Entry;
using dwarf::Tag;
using TypePtr = std::shared_ptr<const DataType>;

// Parts past these limits go unnamed; sizes stay right.
constexpr size_t kMaxArrayParts = 1024;
constexpr size_t kMaxParts = 4096;
constexpr int kMaxPointerDepth = 3;  // This also ends a struct that points to its own kind.
constexpr int kMaxTypeNesting = 200;

constexpr uint64_t kBoolean = 2, kFloat = 4, kSigned = 5, kSignedChar = 6;  // Encodings of base types.

uint32_t saturated(uint64_t number) { return static_cast<uint32_t>(std::min<uint64_t>(number, UINT32_MAX)); }

Type integerType(uint32_t bytes, bool isSigned) {
  const int step = static_cast<int>(bitsType(bytes)) - static_cast<int>(Type::B8);
  return static_cast<Type>(static_cast<int>(isSigned ? Type::S8 : Type::U8) + step);
}

// CUDA's 16-bit floats are structs around an integer.
Type smallFloatNamed(std::string_view name) {
  if (name == "__half") return Type::F16;
  return name == "__nv_bfloat16" ? Type::Bf16 : Type::None;
}

void addParts(DataType& whole, const DataType& inner, const std::string& path, uint64_t offset) {
  if (offset > whole.bytes || inner.bytes > whole.bytes - offset) return;
  for (Part part : inner.parts) {
    if (whole.parts.size() == kMaxParts) return;
    part.name = path + part.name;
    part.offset += static_cast<uint32_t>(offset);
    whole.parts.push_back(std::move(part));
  }
}

DataType arrayOf(const DataType& element, uint32_t count) {
  DataType array{element.name, saturated(uint64_t{element.bytes} * std::max(count, 1U)), {}};
  array.name.insert(std::min(array.name.find('['), array.name.size()), fmt::format("[{}]", count));
  for (uint64_t i = 0; i < std::min<uint64_t>(count, kMaxArrayParts) && array.parts.size() < kMaxArrayParts; ++i)
    addParts(array, element, fmt::format("[{}]", i), i * element.bytes);
  return array;
}

// Variables in namespaces and classes go by their symbols: "_ZN2ns4coefE" is "coef".
std::string plainName(const std::string& name) {
  if (!name.starts_with("_ZN") && !name.starts_with("_ZL")) return name;
  std::string_view rest = std::string_view(name).substr(3), last = name;
  while (true) {
    if (rest.starts_with('L')) rest.remove_prefix(1);
    size_t length = 0;
    rest.remove_prefix(std::from_chars(rest.data(), rest.data() + rest.size(), length).ptr - rest.data());
    if (length == 0 || length > rest.size()) return std::string(last);
    last = rest.substr(0, length);
    rest.remove_prefix(length);
  }
}

class Types {
 public:
  explicit Types(const dwarf::Tree& tree) : tree_(tree) {}

  TypePtr of(const Entry* entry, int pointerDepth = 0) {
    TypePtr& known = known_[{entry, pointerDepth}];
    if (known) return known;
    if (++nesting_ > kMaxTypeNesting) dwarf::damaged("a type contains itself");
    DataType type = entry ? describe(*entry, pointerDepth) : DataType{"void"};
    type.bytes = std::max(type.bytes, 1U);
    --nesting_;
    return known = std::make_shared<const DataType>(std::move(type));
  }

  // Looks through typedefs, qualifiers and arrays, and notes the arrays' extents and whether any was `const`.
  struct Elements {
    const Entry* type = nullptr;
    std::vector<uint32_t> extents;
    bool isConst = false;
  };
  Elements elementsOf(const Entry* entry) const {
    Elements elements{entry};
    for (int step = 0; entry && (isAlias(*entry) || entry->tag == Tag::Array); ++step) {
      if (step > kMaxTypeNesting) dwarf::damaged("a type contains itself");
      elements.isConst |= entry->tag == Tag::Const;
      if (entry->tag == Tag::Array) {
        for (const Entry* range : entry->children) elements.extents.push_back(extentOf(*range));
        if (elements.extents.size() > kMaxTypeNesting) dwarf::damaged("an array has too many dimensions");
        elements.type = tree_.typeOf(*entry);
      }
      entry = tree_.typeOf(*entry);
    }
    return elements;
  }

 private:
  static bool isAlias(const Entry& entry) {
    return entry.tag == Tag::Typedef || entry.tag == Tag::Const || entry.tag == Tag::Volatile ||
           entry.tag == Tag::Restrict;
  }

  uint32_t extentOf(const Entry& range) const {
    const dwarf::Value* last = tree_.find(range, Attribute::UpperBound);
    return saturated(last ? last->number + 1 : tree_.number(range, Attribute::Count));
  }

  DataType describe(const Entry& entry, int depth) {
    DataType type{tree_.text(entry, Attribute::Name), saturated(tree_.number(entry, Attribute::ByteSize)), {}};
    if (isAlias(entry)) {
      DataType inner = *of(tree_.typeOf(entry), depth);
      if (!type.name.empty() && !inner.name.ends_with(']')) inner.name = type.name;
      return inner;
    }
    switch (entry.tag) {
      case Tag::Base:
      case Tag::Enumeration:
        if (const Type number = numberType(entry, type.bytes); bytesOf(number) == type.bytes)
          type.parts.push_back({.type = number, .isBool = tree_.number(entry, Attribute::Encoding) == kBoolean});
        return type;
      case Tag::Pointer:
      case Tag::Reference:
      case Tag::RvalueReference: return describePointer(entry, depth);
      case Tag::Array: return describeArray(entry, depth);
      default:
        if (const Type small = smallFloatNamed(type.name); small != Type::None) return scalarType(small);
        addMembers(type, entry, depth);
        return type;
    }
  }

  Type numberType(const Entry& entry, uint32_t bytes) const {
    const uint64_t encoding = tree_.number(entry, Attribute::Encoding);
    if (encoding == kFloat) return bytes == 8 ? Type::F64 : (bytes == 2 ? Type::F16 : Type::F32);
    return integerType(bytes, encoding == kSigned || encoding == kSignedChar || entry.tag == Tag::Enumeration);
  }

  DataType describePointer(const Entry& entry, int depth) {
    const Entry* target = tree_.typeOf(entry);
    const bool isConst = elementsOf(target).isConst;
    const TypePtr pointee = of(depth < kMaxPointerDepth ? target : nullptr, depth + 1);
    return {fmt::format("{}{} {}", isConst ? "const " : "", pointee->name, entry.tag == Tag::Pointer ? '*' : '&'),
            8,
            {Part{.type = Type::U64, .pointee = pointee, .pointsToConst = isConst}}};
  }

  DataType describeArray(const Entry& entry, int depth) {
    const Elements elements = elementsOf(&entry);
    DataType type = *of(elements.type, depth);
    for (auto extent = elements.extents.rbegin(); extent != elements.extents.rend(); ++extent)
      type = arrayOf(type, *extent);
    return type;
  }

  // A union shows its first member. Bit fields have no parts.
  void addMembers(DataType& type, const Entry& entry, int depth) {
    for (const Entry* member : entry.children) {
      const dwarf::Value* location = tree_.find(*member, Attribute::MemberLocation);
      if ((member->tag != Tag::Member && member->tag != Tag::Inheritance) || !location) continue;
      if (tree_.find(*member, Attribute::BitSize)) continue;
      const std::string name = tree_.text(*member, Attribute::Name);
      const bool isBaseOrAnonymous = name.empty() || name.starts_with("__b_");
      addParts(type, *of(tree_.typeOf(*member), depth), isBaseOrAnonymous ? "" : "." + name,
               location->places.empty() ? location->number : location->places[0].offset);
      if (entry.tag == Tag::Union) return;
    }
  }

  const dwarf::Tree& tree_;
  std::map<std::pair<const Entry*, int>, TypePtr> known_;
  int nesting_ = 0;
};

class Collector {
 public:
  explicit Collector(const dwarf::Tree& tree) : tree_(tree), types_(tree) {}

  // `function` is null outside functions, and inside those that exist only inlined.
  void visit(const Entry& scope, DebugFunction* function) {
    for (const Entry* entry : scope.children) {
      if (entry->tag == Tag::Function) {
        visitFunction(*entry);
      } else if (entry->tag == Tag::Variable || entry->tag == Tag::Parameter) {
        DebugVariable variable = variableOf(*entry);
        variable.isParameter = entry->tag == Tag::Parameter && scope.tag == Tag::Function;
        if (function)
          function->variables.push_back(std::move(variable));
        else if (!variable.symbol.empty())
          info.globals.push_back(std::move(variable));
      } else {
        visit(*entry, function);
      }
    }
  }

  DebugInfo info;

 private:
  void visitFunction(const Entry& entry) {
    if (!tree_.find(entry, Attribute::LowPc)) return visit(entry, nullptr);
    DebugFunction function{tree_.text(entry, Attribute::LinkageName), tree_.text(entry, Attribute::Name), {}};
    if (function.symbol.empty()) function.symbol = function.name;
    function.name = plainName(function.name);
    visit(entry, &function);
    std::ranges::stable_partition(function.variables, &DebugVariable::isParameter);
    info.functions.push_back(std::move(function));
  }

  DebugVariable variableOf(const Entry& entry) {
    Types::Elements elements = types_.elementsOf(tree_.typeOf(entry));
    DebugVariable variable{.name = plainName(tree_.text(entry, Attribute::Name)),
                           .type = *types_.of(elements.type),
                           .extents = std::move(elements.extents),
                           .line = static_cast<int>(tree_.number(entry, Attribute::Line))};
    const dwarf::Value* location = tree_.find(entry, Attribute::Location);
    if (!location) return variable;
    for (const dwarf::Place& place : location->places) {
      if (!place.reg.empty()) {
        variable.registers.push_back({place.label, place.reg});
      } else if (!place.symbol.empty()) {
        variable.symbol = place.symbol;
        variable.offset = saturated(place.offset);
      }
    }
    return variable;
  }

  const dwarf::Tree& tree_;
  Types types_;
};

}  // namespace

DebugInfo readDebugInfo(std::string_view ptx) {
  const dwarf::Tree tree(ptx);
  Collector collector(tree);
  for (const Entry* unit : tree.units()) collector.visit(*unit, nullptr);
  return std::move(collector.info);
}

}  // namespace gridlens::ptx

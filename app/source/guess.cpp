#include "source/guess.hpp"

#include <array>
#include <bit>

#include "source/scope.hpp"
#include "source/text.hpp"
#include "source/usage.hpp"

namespace gridlens::source {
namespace {

using ptx::Special;

enum class Role : uint8_t { Columns, Rows, Depth, Count, Stride, Pitch, Bins, Offset, None };

bool hasAny(std::string_view text, std::initializer_list<std::string_view> pieces) {
  return std::ranges::any_of(pieces, [&](std::string_view piece) { return contains(text, piece); });
}

// What people mean by such a name.
Role roleOf(std::string_view fullName) {
  const std::string name = replaced(lowered(split(fullName, ".").back()), "_", "");
  if (hasAny(name, {"block", "tile", "thread", "warp", "mask", "filter", "kernel", "radius", "iter", "step"}))
    return Role::None;
  if (hasAny(name, {"offset", "start", "begin", "shift"})) return Role::Offset;
  if (contains(name, "bin")) return Role::Bins;
  if (contains(name, "pitch")) return Role::Pitch;
  if (contains(name, "stride") || name.starts_with("ld")) return Role::Stride;
  if (hasAny(name, {"width", "cols", "column"}) || isOneOf(name, {"w", "nx", "dimx", "sizex", "ncol", "wa", "wb"}))
    return Role::Columns;
  if (hasAny(name, {"height", "rows"}) || isOneOf(name, {"h", "ny", "dimy", "sizey", "nrow", "ha", "hb"}))
    return Role::Rows;
  if (hasAny(name, {"depth", "slices"}) || isOneOf(name, {"nz", "dimz", "sizez"})) return Role::Depth;
  if (hasAny(name, {"size", "len", "count", "num", "elem", "total", "dim"}) || isOneOf(name, {"n", "m", "k"}))
    return Role::Count;
  return Role::None;
}

int axesOf(const ptx::Kernel& kernel, Special x) {
  int axes = 3;
  while (axes > 0 && !kernel.reads(static_cast<Special>(static_cast<int>(x) + axes - 1))) --axes;
  return axes;
}

// The whole numbers that `#define N 1024`, `const int N = 1024` and -D name.
std::map<std::string, Number> constantsOf(const Outline& outline, const Settings& settings) {
  std::map<std::string, Number> constants;
  const auto define = [&](std::string_view name, std::string_view formula) {
    try {
      const Value value = evaluate(formula, [&](const std::string& other) {
        if (!constants.contains(other)) fail("{} is no constant", other);
        return Value{constants[other]};
      });
      if (value.isInteger && value.number >= 1) constants.emplace(name, value.number);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): then it is no size.
    }
  };
  for (const std::string& text : settings.defines) define(split(text, "=")[0], split(text, "=").back());
  for (const Tokens directive : outline.directives())
    if (directive.size() > 3 && directive[1] == "define") define(directive[2].text, textOf(directive.subspan(3)));
  for (const Declaration& declaration : outline.declarations())
    if (const auto sides = splitAt(splitAt(declaration.all, ";")[0], "=");
        sides.size() == 2 && (declaration.has("const") || declaration.has("constexpr")))
      define(declaration.name, textOf(sides[1]));
  return constants;
}

class Guesser {
 public:
  Guesser(Header& header, const ptx::Kernel& kernel, const Signature& signature, const Outline& outline,
          const Settings& settings)
      : header_(header),
        kernel_(kernel),
        signature_(signature),
        settings_(settings),
        constants_(constantsOf(outline, settings)),
        axes_(std::max(axesReadBy(kernel), 1)),
        usesBlocks_(axesOf(kernel, Special::CtaidX) > 0) {
    for (const Declaration& declaration : outline.declarations())
      if (declaration.isKernel() && baseName(declaration.name) == baseName(kernel.name)) body_ = declaration.body;
    // Whole blocks, so that a kernel without guards starts out clean.
    const uint32_t side = guessBlock(kernel).x;
    size_ = usesBlocks_ ? side * (axes_ == 1 ? 4 : (axes_ == 2 && side < 16 ? 3 : 2)) : side;
    if (side == 1) size_ = 8;
  }

  void guess() {
    const bool hasHeader = header_.firstLine != 0;
    for (const Signature::Array& array : signature_.arrays)
      if (!named(header_.buffers, array.name)) addBuffer(array);
    for (const Signature::Scalar& scalar : signature_.scalars)
      if (!named(header_.parameters, scalar.name)) addParameter(scalar);
    if (!header_.fit) header_.fit.text = bufferToFit();
    if (!hasHeader && !usesBlocks_ && settings_.shapes.empty()) header_.grid = {{"1"}};
    if (!hasHeader && axes_ > 1) guessGrid();
    if (!hasHeader) guessSharedBytes();
  }

 private:
  bool isInteger(std::string_view name) const {
    const Signature::Scalar* scalar = named(signature_.scalars, name);
    return scalar && !isFloat(scalar->type) && !scalar->isBool;
  }
  bool isSize(std::string_view name) const {
    return isInteger(name) || (constants_.contains(std::string(name)) && roleOf(name) != Role::None);
  }

  // The header's formulas do not know the file's constants.
  std::string formulaFor(const std::string& size) const {
    const std::string name(split(size, "*")[0]);
    const bool isConstant = constants_.contains(name) && !isInteger(name) && !named(header_.parameters, name);
    return isConstant ? numberText(constants_.at(name)) + size.substr(name.size()) : size;
  }

  // The first size with that role: a field beside `array`, an argument, or a constant that the kernel uses.
  std::string sizeFor(Role role, std::string_view array) const {
    const std::string_view owner = array.substr(0, array.rfind('.') + 1);
    for (const std::string_view prefix : {owner, std::string_view()})
      for (const Signature::Scalar& scalar : signature_.scalars)
        if (scalar.name.starts_with(prefix) && isInteger(scalar.name) && roleOf(scalar.name) == role)
          return scalar.name;
    for (const Token& token : body_)
      if (token.isName() && isSize(token.text) && roleOf(token.text) == role) return std::string(token.text);
    return {};
  }

  // For a kernel that names no size, a parameter of ours that covers the launch.
  std::string launchSize(int axis) {
    const std::string name = axes_ == 1 ? "elements" : std::array{"columns", "rows", "slices"}[axis];
    const char letter = "xyz"[axis];
    std::string value = fmt::format("ceil_div({1}, block.{0}) * block.{0}", letter, size_);
    if (!usesBlocks_) value = axesReadBy(kernel_) == 0 ? std::to_string(size_) : fmt::format("block.{}", letter);
    if (usesBlocks_ && (settings_.grid || !header_.grid.empty())) value = fmt::format("grid.{0} * block.{0}", letter);
    if (!named(header_.parameters, name))
      header_.parameters.push_back({name, {value}, sizeRange(), "Of the buffers whose size is a guess"});
    return name;
  }

  std::string extentAlong(int axis, int rank, const std::string& array) {
    std::string size = sizeFor(rank == 1 ? Role::Count : static_cast<Role>(axis), array);
    if (size.empty()) size = sizeFor(Role::Count, array);
    if (size.empty()) size = sizeFor(Role::Columns, array);
    return size.empty() ? launchSize(std::min(axis, axes_ - 1)) : size;
  }

  std::vector<std::string> suggestedExtents(const Usage& usage) const {
    std::vector<std::string> best;
    const auto merit = [](const std::vector<std::string>& extents) {
      return 2 * extents.size() - std::ranges::count(extents, "");
    };
    for (const Tokens index : usage.indices) {
      auto extents = extentsSuggestedBy(body_, index, [this](std::string_view name) { return isSize(name); });
      if (extents.size() <= 3 && merit(extents) > merit(best)) best = std::move(extents);
    }
    return merit(best) > 1 ? best : std::vector<std::string>();
  }

  // The length of an array with one element in all, or one for each block or bin; empty for any other.
  std::string smallLength(const Signature::Array& array, const Usage& usage) const {
    const auto isAlways = [&](std::string_view text) {
      return !usage.escapes && !usage.indices.empty() &&
             std::ranges::all_of(usage.indices, [&](Tokens index) { return textOf(index) == text; });
    };
    if (isAlways("0")) return "1";
    if (isAlways("blockIdx.x") && usage.isWritten() && axesOf(kernel_, Special::TidX) > 0) return "grid.x";
    if (!usage.isAtomic || !suggestedExtents(usage).empty()) return {};
    const std::string bins = sizeFor(Role::Bins, array.name);
    return bins.empty() ? "256" : bins;
  }

  std::vector<std::string> extentsOf(const Signature::Array& array, const Usage& usage) {
    std::vector<std::string> extents = suggestedExtents(usage);
    if (!array.extents.empty()) {
      extents.resize(1);
      for (const uint32_t extent : array.extents) extents.push_back(std::to_string(extent));
    } else if (extents.empty()) {
      const bool isMatrix = !sizeFor(Role::Columns, array.name).empty() && !sizeFor(Role::Rows, array.name).empty();
      extents.resize(std::max(axes_, isMatrix ? 2 : 1));
    }
    const int rank = static_cast<int>(extents.size());
    const bool hasRowPerBlock = extents[0] == kEachBlock;
    for (int i = 0; i < rank; ++i)
      if (extents[i].empty() || extents[i] == kEachBlock)
        extents[i] = extentAlong(std::min(rank - 1 - i, 2), rank, array.name);
    if (hasRowPerBlock && axes_ == 1 && header_.firstLine == 0) header_.grid = {{formulaFor(extents[0])}};
    if (rank > axes_ && usesBlocks_) size_ = std::max(2 * guessBlock(kernel_).x, 8U);
    return extents;
  }

  static Input inputFor(const Signature::Array& array, const Usage& usage) {
    if (array.variable &&
        (!array.variable->initial.empty() || (!array.isConst && (usage.isWritten() || usage.escapes))))
      return {.kind = Input::Kind::Declared};
    if (usage.isAtomic) return {.kind = Input::Kind::Constant};
    if (usage.isStored && !usage.isRead && !usage.isUpdated && !usage.escapes) return {};
    if (array.element.name == "bool") return {.kind = Input::Kind::Random, .low = 0, .high = 1};
    if (array.element.name == "char") return {.kind = Input::Kind::Random, .low = 'a', .high = 'z'};
    return {.kind = Input::Kind::Random, .low = 1, .high = 9};
  }

  void addBuffer(const Signature::Array& array) {
    const Usage usage = usageOf(body_, array.name);
    Header::Buffer buffer{array.name, {}, inputFor(array, usage), usage.isWritten()};
    if (array.variable) {
      header_.buffers.push_back(std::move(buffer));
      return;
    }
    const std::string small = smallLength(array, usage);
    for (const std::string& extent : small.empty() ? extentsOf(array, usage) : std::vector{small}) {
      buffer.extents.push_back({formulaFor(extent)});
      sizes_.insert(extent);
    }
    if (small.empty())
      fitMerits_[array.name] =
          8 * (std::ssize(buffer.extents) >= axes_) + 2 * usage.isWritten() + (!array.isConst && !usage.isRead);
    header_.buffers.push_back(std::move(buffer));
  }

  std::pair<double, double> sizeRange() const {
    return {1, std::max<double>(std::array{4096, 512, 64}[axes_ - 1], size_)};
  }

  void addParameter(const Signature::Scalar& scalar) {
    Header::Parameter parameter{scalar.name, {"1"}};
    const Role role = roleOf(scalar.name);
    const std::string columns = sizeFor(Role::Columns, scalar.name);
    const std::string row = isInteger(columns) ? columns : std::to_string(size_);
    if (scalar.isBool)
      parameter.range = {0, 1};
    else if (isFloat(scalar.type))
      parameter.value.text = "2.0";
    else if (role == Role::Pitch && !signature_.arrays.empty())
      parameter.value.text = fmt::format("{} * {}", row, signature_.arrays[0].element.bytes);
    else if (role == Role::Stride && (isInteger(columns) || axes_ > 1))
      parameter.value.text = row;
    else if (role == Role::Bins)
      parameter.value.text = "16";
    else if (role == Role::Offset)
      parameter.value.text = "0";
    else if (role <= Role::Count || sizes_.contains(scalar.name))
      parameter = {scalar.name, {std::to_string(fits(size_, scalar.type) ? size_ : 64)}, sizeRange()};
    header_.parameters.push_back(std::move(parameter));
  }

  // The header's first output; or else the buffer that looks most like the kernel's, and of equals the last.
  std::string bufferToFit() {
    std::string best;
    for (const Header::Buffer& buffer : header_.buffers) {
      if (!named(signature_.arrays, buffer.name)) continue;
      if (buffer.line != 0 && buffer.isOutput) return buffer.name;
      if (buffer.line != 0) fitMerits_[buffer.name] = 8;
      if (!fitMerits_.contains(buffer.name)) continue;
      if (best.empty() || fitMerits_[buffer.name] >= fitMerits_[best]) best = buffer.name;
    }
    if (!best.empty()) return best;
    for (const Signature::Array& array : signature_.arrays)
      if (array.variable && (best.empty() || named(header_.buffers, array.name)->isOutput)) best = array.name;
    return best;
  }

  // The guards say which size lies along which axis; x need not run along the rows of the output.
  void guessGrid() {
    std::vector<Header::Formula> grid;
    for (int axis = 0; axis < axes_; ++axis) {
      const std::string size = sizeGuardedAlong(body_, axis, [this](std::string_view name) { return isSize(name); });
      if (size.empty()) return;
      grid.push_back({fmt::format("ceil_div(max({}, 1), block.{})", formulaFor(size), "xyz"[axis])});
    }
    header_.grid = std::move(grid);
  }

  // One element for each thread; two where the kernel carves the memory up.
  void guessSharedBytes() {
    const auto dynamic = std::ranges::find(kernel_.variables, true, &ptx::Variable::isDynamic);
    if (dynamic == kernel_.variables.end()) return;
    const uint32_t each = std::max(dynamic->type.bytes, 4U) * (usageOf(body_, dynamic->name).escapes ? 2 : 1);
    header_.sharedBytes.text = fmt::format("block.x * block.y * block.z * {}", each);
  }

  Header& header_;
  const ptx::Kernel& kernel_;
  const Signature& signature_;
  const Settings& settings_;
  std::map<std::string, Number> constants_;
  int axes_;
  bool usesBlocks_;
  Tokens body_;
  uint32_t size_ = 0;
  std::set<std::string> sizes_;  // The names that extents use.
  std::map<std::string, int> fitMerits_;
};

}  // namespace

int axesReadBy(const ptx::Kernel& kernel) {
  return std::max(axesOf(kernel, Special::TidX), axesOf(kernel, Special::CtaidX));
}

// A shared array that looks like a tile says what block the kernel was written for.
Dim3 guessBlock(const ptx::Kernel& kernel) {
  const int axes = axesOf(kernel, Special::TidX);
  uint32_t side = std::array{1, 32, 8, 4}[axes];
  uint32_t tile = 0;
  for (const ptx::Variable& variable : kernel.variables)
    if (variable.space == ptx::Space::Shared && !variable.isDynamic && axes > 0 && std::ssize(variable.extents) == axes)
      tile = std::max(tile, std::ranges::min(variable.extents));
  if (tile > 1)
    side = std::min<uint32_t>(tile % 10 == 0 && tile <= 100 ? tile : std::bit_floor(tile),
                              std::array{1, 1024, 32, 8}[axes]);
  Dim3 block{side, axes > 1 ? side : 1, axes > 2 ? side : 1};
  while (kernel.maxThreads != 0 && block.count() > kernel.maxThreads)
    block[block.z > 1 ? 2 : (block.y > 1 ? 1 : 0)] /= 2;
  return block;
}

void guessTheRest(Header& header, const ptx::Kernel& kernel, const Signature& signature, const Outline& outline,
                  const Settings& settings) {
  Guesser(header, kernel, signature, outline, settings).guess();
}

}  // namespace gridlens::source

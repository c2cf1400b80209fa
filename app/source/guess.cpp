#include "source/guess.hpp"

#include <array>
#include <bit>

#include "model/limits.hpp"
#include "source/names.hpp"
#include "source/scope.hpp"
#include "source/text.hpp"
#include "source/usage.hpp"

namespace gridlens::source {
namespace {

using ptx::Special;

int axesOf(const ptx::Kernel& kernel, Special x) {
  int axes = 3;
  while (axes > 0 && !kernel.reads(static_cast<Special>(static_cast<int>(x) + axes - 1))) --axes;
  return axes;
}

Tokens bodyOf(const ptx::Kernel& kernel, const Outline& outline) {
  for (const Declaration& declaration : outline.declarations())
    if (declaration.isKernel() && baseName(declaration.name) == baseName(kernel.name)) return declaration.body;
  return {};
}

// `blockIdx.x * TILE`, or a shared array that looks like a tile, says what block the kernel was written for.
uint32_t sideMeantBy(const ptx::Kernel& kernel, Tokens body, const Constants& constants) {
  uint32_t tile = 0;
  for (const ptx::Variable& variable : kernel.variables)
    if (variable.space == ptx::Space::Shared && std::ssize(variable.extents) == axesOf(kernel, Special::TidX))
      tile = std::max(tile, std::ranges::min(variable.extents));
  for (size_t i = 0; i < body.size(); ++i) {
    const size_t length = spells(body, i, "blockIdx.x*");
    const auto step = constants.find(std::string(at(body, i + length).text));
    if (length != 0 && step != constants.end() && roleOf(step->first) == Role::None && step->second <= kMaxBlockThreads)
      return static_cast<uint32_t>(step->second);
  }
  // A size that has no name of its own probably includes a halo or padding.
  return std::ranges::count(constants, tile, &Constants::value_type::second) > 0 ? tile : std::bit_floor(tile);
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
    // Whole blocks, so that a kernel without guards starts out clean.
    const uint32_t side = guessBlock(kernel, outline, settings).x;
    body_ = bodyOf(kernel, outline);
    matrixSize_ = std::max(2 * side, 8U);
    size_ = usesBlocks_ ? side * (axes_ == 1 ? 4 : (axes_ == 2 && side < 16 ? 3 : 2)) : side;
    if (side == 1) size_ = 8;
    for (const Declaration& declaration : outline.declarations())
      if (at(declaration.all, declaration.head.size()) == ";")
        for (const Token& token : declaration.head) blankVariables_.emplace(token.text);
  }

  void guess() {
    const bool hasHeader = header_.firstLine != 0;
    for (const Signature::Array& array : signature_.arrays)
      if (!named(header_.buffers, array.name)) addBuffer(array);
    for (const Signature::Scalar& scalar : signature_.scalars)
      if (!named(header_.parameters, scalar.name)) addParameter(scalar);
    for (const int axis : launchSizes_) addLaunchSize(axis);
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
  std::string launchSizeName(int axis) const {
    return axes_ == 1 ? "elements" : std::array{"columns", "rows", "slices"}[axis];
  }

  void addLaunchSize(int axis) {
    const std::string name = launchSizeName(axis);
    const char letter = "xyz"[axis];
    std::string value = fmt::format("ceil_div({1}, block.{0}) * block.{0}", letter, size_);
    if (!usesBlocks_) value = axesReadBy(kernel_) == 0 ? std::to_string(size_) : fmt::format("block.{}", letter);
    if (usesBlocks_ && (settings_.grid || !header_.grid.empty())) value = fmt::format("grid.{0} * block.{0}", letter);
    if (!named(header_.parameters, name))
      header_.parameters.push_back({name, {value}, sizeRange(), "Of the buffers whose size is a guess"});
  }

  std::string extentAlong(int axis, int rank, const std::string& array) {
    std::string size = sizeFor(rank == 1 ? Role::Count : static_cast<Role>(axis), array);
    if (size.empty()) size = sizeFor(Role::Count, array);
    if (size.empty()) size = sizeFor(Role::Columns, array);
    return size.empty() ? launchSizeName(*launchSizes_.insert(std::min(axis, axes_ - 1)).first) : size;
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
    if (rank > axes_ && usesBlocks_) size_ = matrixSize_;
    return extents;
  }

  Input inputFor(const Signature::Array& array, const Usage& usage) const {
    const bool mayBeWritten = !array.isConst && (usage.isWritten() || usage.escapes);
    if (array.variable && (mayBeWritten || !blankVariables_.contains(array.name)))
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
  Constants constants_;
  int axes_;
  bool usesBlocks_;
  Tokens body_;
  uint32_t size_ = 0;
  uint32_t matrixSize_ = 0;  // For a kernel whose threads each take a row or so.
  std::set<int> launchSizes_;
  std::set<std::string> blankVariables_;  // Declared without a value, so the host was to give them one.
  std::set<std::string> sizes_;           // The names that extents use.
  std::map<std::string, int> fitMerits_;
};

}  // namespace

int axesReadBy(const ptx::Kernel& kernel) {
  return std::max(axesOf(kernel, Special::TidX), axesOf(kernel, Special::CtaidX));
}

Dim3 guessBlock(const ptx::Kernel& kernel, const Outline& outline, const Settings& settings) {
  const int axes = axesOf(kernel, Special::TidX);
  const uint32_t meant = axes > 0 ? sideMeantBy(kernel, bodyOf(kernel, outline), constantsOf(outline, settings)) : 0;
  const uint32_t side =
      meant > 1 ? std::min(meant, std::array{1U, 1024U, 32U, 8U}[axes]) : std::array{1U, 32U, 8U, 4U}[axes];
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

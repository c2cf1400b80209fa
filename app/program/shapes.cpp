#include "program/shapes.hpp"

#include <fmt/format.h>

#include <cmath>

#include "analysis/layout.hpp"
#include "source/guess.hpp"
#include "source/names.hpp"
#include "source/scope.hpp"
#include "source/usage.hpp"

namespace gridlens::program {
namespace {

using source::Role;

bool isWholeNumber(const source::Signature::Scalar& scalar) { return !isFloat(scalar.type) && !scalar.isBool; }

class Shaper {
 public:
  Shaper(const Launch& launch, const ShapeHints& hints)
      : launch_(launch), hints_(hints), sizes_(sizesOf(launch, hints)), axes_(source::axesReadBy(*launch.kernel)) {}

  // From the strongest evidence to the weakest.
  std::optional<Shape> shape(const ArrayTrace& array) const {
    // Where rows overlap and leave a gap, the subscript is the mistake.
    const bool isGarbled = array.multipleWriters != 0 && array.written < array.elements();
    std::optional<Shape> shape = isGarbled ? byNames(array) : std::nullopt;
    if (!shape) shape = bySubscripts(array);
    if (shape || axes_ < 2) return shape;
    if (!isGarbled) shape = byOwners(array);
    if (!shape) shape = byNames(array);
    return shape;
  }

  std::optional<Shape> byLaunch(uint64_t elements) const {
    if (axes_ < 2) return std::nullopt;
    const Dim3 reach = analysis::reachOf(launch_);
    if (reach.count() == elements && reach.y > 1) return shapeOf(elements, reach.x, reach.z > 1 ? reach.y : 0);
    const auto side = static_cast<uint64_t>(std::llround(std::sqrt(static_cast<double>(elements))));
    return side * side == elements ? fitting(elements, side) : std::nullopt;
  }

 private:
  static std::optional<Shape> fitting(uint64_t elements, uint64_t columns, uint64_t rows = 0) {
    if (columns < 2 || columns >= elements || elements % columns != 0) return std::nullopt;
    return shapeOf(elements, columns,
                   rows > 1 && rows < elements / columns && elements / columns % rows == 0 ? rows : 0);
  }

  uint64_t valueOf(const std::string& name) const {
    const auto argument = std::ranges::find(sizes_, name, [](const auto& size) { return size.first; });
    if (argument != sizes_.end()) return argument->second;
    return hints_.constants.contains(name) ? hints_.constants.at(name) : 0;
  }

  // A field beside the array comes before any other argument.
  uint64_t sizeFor(Role role, std::string_view array) const {
    for (const std::string_view prefix : {array.substr(0, array.rfind('.') + 1), std::string_view()})
      for (const auto& [name, value] : sizes_)
        if (name.starts_with(prefix) && source::roleOf(name) == role) return value;
    for (const auto& [name, value] : hints_.constants)
      if (source::roleOf(name) == role) return value;
    return 0;
  }

  std::optional<Shape> bySubscripts(const ArrayTrace& array) const {
    const auto found = hints_.extents.find(array.name);
    if (found == hints_.extents.end() || found->second.size() < 2) return std::nullopt;
    const std::vector<std::string>& extents = found->second;
    return fitting(array.elements(), valueOf(extents.back()),
                   extents.size() > 2 ? valueOf(extents[extents.size() - 2]) : 0);
  }

  std::optional<Shape> byNames(const ArrayTrace& array) const {
    const uint64_t columns = sizeFor(Role::Columns, array.name);
    const uint64_t rows = sizeFor(Role::Rows, array.name);
    const uint64_t slices = sizeFor(Role::Depth, array.name);
    const uint64_t plane = columns * (rows != 0 ? rows : columns);
    return plane == array.elements() || plane * slices == array.elements() ? fitting(array.elements(), columns, rows)
                                                                           : std::nullopt;
  }

  std::optional<Shape> byOwners(const ArrayTrace& array) const {
    const auto layout = analysis::inferLayout(launch_, array);
    return layout ? fitting(array.elements(), layout->rowStride) : std::nullopt;
  }

  const Launch& launch_;
  const ShapeHints& hints_;
  std::vector<std::pair<std::string, uint64_t>> sizes_;
  int axes_;
};

}  // namespace

ShapeHints::ShapeHints(const ptx::Kernel& kernel, const source::KernelFile& file, const source::Settings& settings)
    : signature(source::signatureOf(kernel)) {
  const source::Outline outline(file.text);
  source::Tokens body;
  for (const source::Declaration& declaration : outline.declarations())
    if (declaration.isKernel() && source::baseName(declaration.name) == source::baseName(kernel.name))
      body = declaration.body;
  for (const auto& [name, value] : source::constantsOf(outline, settings))
    if (std::find(body.begin(), body.end(), name) != body.end()) constants[name] = static_cast<uint64_t>(value);

  const auto isSize = [this](std::string_view name) {
    const auto* scalar = source::named(signature.scalars, name);
    return scalar != nullptr ? isWholeNumber(*scalar)
                             : constants.contains(std::string(name)) && source::roleOf(name) != Role::None;
  };
  for (const source::Signature::Array& array : signature.arrays)
    for (const source::Tokens index : source::usageOf(body, array.name).indices)
      if (auto sizes = source::extentsSuggestedBy(body, index, isSize); sizes.size() > extents[array.name].size())
        extents[array.name] = std::move(sizes);
}

std::vector<std::pair<std::string, uint64_t>> sizesOf(const Launch& launch, const ShapeHints& hints) {
  std::vector<std::pair<std::string, uint64_t>> sizes;
  for (const source::Signature::Scalar& scalar : hints.signature.scalars)
    if (const source::Number value = exactNumberAt(scalar.type, &launch.arguments[scalar.offset]);
        isWholeNumber(scalar) && value > 0)
      sizes.emplace_back(scalar.name, static_cast<uint64_t>(value));
  return sizes;
}

Shape shapeOf(uint64_t elements, uint64_t columns, uint64_t rows) {
  const auto narrow = [](uint64_t size) { return static_cast<uint32_t>(size); };
  const uint64_t allRows = (elements + columns - 1) / columns;
  if (rows == 0) return {{narrow(columns), narrow(allRows), 1}, 2};
  return {{narrow(columns), narrow(rows), narrow((allRows + rows - 1) / rows)}, 3};
}

void inferShapes(Launch& launch, Trace& trace, const ShapeHints& hints) {
  const Shaper shaper(launch, hints);
  const auto shapeAll = [&](const auto& rule) {
    for (size_t index = 0; index < launch.buffers.size(); ++index) {
      Buffer& buffer = launch.buffers[index];
      if (buffer.shape.rank == 1)
        trace.arrays[index].shape = buffer.shape = rule(trace.arrays[index]).value_or(buffer.shape);
    }
  };
  shapeAll([&](const ArrayTrace& array) { return shaper.shape(array); });
  shapeAll([&](const ArrayTrace& array) {
    for (const Buffer& other : launch.buffers)
      if (other.shape.rank > 1 && other.elements() == array.elements()) return std::optional(other.shape);
    return shaper.byLaunch(array.elements());
  });
}

std::vector<std::string> imposeShapes(Launch& launch, const std::map<std::string, Shape>& shapes) {
  std::vector<std::string> misfits;
  for (const auto& [name, shape] : shapes) {
    Buffer* buffer = source::named(launch.buffers, name);
    if (buffer == nullptr) continue;
    const uint64_t cells = shape.size.count();
    if (cells >= buffer->elements() && cells - buffer->elements() < shape.size.x &&
        (shape.rank > 1 || cells == buffer->elements()))
      buffer->shape = shape.size == buffer->shape.size ? buffer->shape : shape;
    else
      misfits.push_back(fmt::format("The program gives {} {} elements, so it cannot have a shape of {}.", name,
                                    buffer->elements(), cells));
  }
  return misfits;
}

}  // namespace gridlens::program

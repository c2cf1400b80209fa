#include "program/rerun.hpp"

#include <fmt/ranges.h>

#include "analysis/layout.hpp"
#include "program/shapes.hpp"
#include "source/guess.hpp"
#include "source/names.hpp"
#include "source/scope.hpp"
#include "source/text.hpp"

namespace gridlens::program {
namespace {

using source::Number;
using Scalar = source::Signature::Scalar;

Number valueOf(const Scalar& scalar, const Launch& launch) {
  return exactNumberAt(scalar.type, &launch.arguments[scalar.offset]);
}

void setScalars(Launch& launch, const std::vector<Scalar>& scalars, const std::map<std::string, std::string>& values) {
  for (const auto& [name, text] : values) {
    const Scalar* scalar = source::named(scalars, name);
    if (scalar == nullptr)
      fail("{} has no argument {}; it has {}", launch.kernel->name, name, source::listed(source::namesOf(scalars)));
    const auto number = source::parseNumber(text);
    if (!number || !scalar->holds(*number)) fail("{} is {}, and cannot be \"{}\"", name, scalar->typeName(), text);
    source::store(*number, scalar->type, &launch.arguments[scalar->offset]);
  }
}

// The slider reaches to twice what the program passed.
source::Parameter parameterOf(const Scalar& scalar, const Launch& original, const Launch& changed) {
  const auto passed = static_cast<double>(valueOf(scalar, original));
  const double reach = scalar.isBool ? 1 : std::max(2 * std::abs(passed), 8.0);
  return {.name = scalar.name,
          .value = static_cast<double>(valueOf(scalar, changed)),
          .low = passed < 0 ? -reach : 0,
          .high = reach,
          .isInteger = !isFloat(scalar.type)};
}

// Says a launch in the language of kernel headers, with arguments in place of the sizes that equal them.
class HeaderWriter {
 public:
  explicit HeaderWriter(const Row& row)
      : launch_(*row.launch), hints_(*launch_.kernel, *row.file, {}), sizes_(sizesOf(launch_, hints_)) {}

  std::string write() {
    std::string text = fmt::format("/* gridlens\n  kernel  {}\n", launch_.kernel->name);
    for (const Scalar& scalar : hints_.signature.scalars)
      text += fmt::format("  param   {} = {}\n", scalar.name, source::numberText(valueOf(scalar, launch_)));
    for (const source::Signature::Array& array : hints_.signature.arrays)
      if (const Buffer* buffer = source::named(launch_.buffers, array.name);
          buffer != nullptr && array.variable == nullptr)
        text += bufferLine(*buffer);
    const Dim3 block = launch_.block;
    text += fmt::format("  block   {}, {}, {}\n  grid    {}, {}, {}\n", block.x, block.y, block.z, gridAlong(0),
                        gridAlong(1), gridAlong(2));
    if (launch_.dynamicSharedBytes != 0) text += fmt::format("  shared  {}\n", sharedBytes());
    return text + "*/\n";
  }

 private:
  std::string formulaFor(uint64_t size, const std::string& suggested, source::Role role) const {
    if (std::ranges::count(sizes_, std::pair(suggested, size)) != 0) return suggested;
    for (const bool byRole : {true, false})
      for (const auto& [name, value] : sizes_)
        if (size > 1 && value == size && (!byRole || source::roleOf(name) == role)) return name;
    for (auto one = sizes_.begin(); one != sizes_.end(); ++one)
      for (auto other = sizes_.rbegin(); other.base() != one; ++other)
        if (one->second > 1 && other->second > 1 && one->second * other->second == size)
          return one->first + " * " + other->first;
    return std::to_string(size);
  }

  std::string bufferLine(const Buffer& buffer) {
    const std::vector<std::string>& suggested = hints_.extents[buffer.name];
    const int rank = buffer.shape.rank;
    std::string extents;
    for (int axis = rank - 1; axis >= 0; --axis) {
      const uint32_t size = buffer.shape.size[axis];
      std::string formula = formulaFor(size, std::ssize(suggested) == rank ? suggested[rank - 1 - axis] : "",
                                       rank == 1 ? source::Role::Count : static_cast<source::Role>(axis));
      if (rank == 1 && size > 1 && size == launch_.grid.x && formula == std::to_string(size))
        formula = "grid.x";
      else
        used_.push_back(formula);
      extents += fmt::format("[{}]", formula);
    }
    const bool isFresh = !buffer.initialised && !buffer.initialisedBits;
    const bool isZero = !buffer.contents || std::ranges::all_of(buffer.contents->host(),
                                                                [](std::byte byte) { return byte == std::byte{0}; });
    return fmt::format("  {}  {}{}{}\n", isFresh ? "output" : "input ", buffer.name, extents,
                       !isFresh && isZero ? " = 0" : "");
  }

  // A grid that just covers one of the buffers' sizes goes on doing so.
  std::string gridAlong(int axis) const {
    const uint64_t side = launch_.block[axis];
    const char letter = "xyz"[axis];
    for (const bool byRole : {true, false})
      for (const auto& [name, value] : sizes_) {
        const bool isExtent = std::ranges::count(used_, name) != 0 &&
                              (!byRole || source::roleOf(name) == static_cast<source::Role>(axis));
        if (isExtent && side * launch_.grid[axis] > 1 && (value + side - 1) / side == launch_.grid[axis])
          return fmt::format("ceil_div({}, block.{})", name, letter);
      }
    return std::to_string(launch_.grid[axis]);
  }

  std::string sharedBytes() const {
    const uint64_t threads = launch_.block.count(), bytes = launch_.dynamicSharedBytes;
    return threads != 0 && bytes % threads == 0 ? fmt::format("{} * block.x * block.y * block.z", bytes / threads)
                                                : std::to_string(bytes);
  }

  const Launch& launch_;
  ShapeHints hints_;
  std::vector<std::pair<std::string, uint64_t>> sizes_;
  std::vector<std::string> used_;
};

std::string withoutMain(const std::string& text) {
  const source::Outline outline(text);
  for (const source::Declaration& declaration : outline.declarations()) {
    if (!declaration.isFunction || !isOneOf(declaration.name, {"main", "_tmain"})) continue;
    const std::string_view main = source::textOf(declaration.all);
    std::string rest = text;
    return rest.erase(main.data() - text.data(), main.size());
  }
  return text;
}

}  // namespace

std::shared_ptr<const source::Setup> setupOf(const Row& row, const source::Settings& settings) {
  if (!row.captured) fail("the inputs of this launch were not kept, because earlier launches filled the room for them");
  const Launch& original = *row.launch;
  Launch launch = original;
  launch.grid = settings.grid.value_or(launch.grid);
  launch.block = settings.block.value_or(launch.block);
  launch.dynamicSharedBytes = settings.sharedBytes.value_or(launch.dynamicSharedBytes);
  if (settings.loopBudget != kDefaultLoopBudget) launch.loopBudget = settings.loopBudget;
  if (!settings.skippedBarrierLines.empty()) launch.skippedBarrierLines = settings.skippedBarrierLines;
  const source::Signature signature = source::signatureOf(*launch.kernel);
  setScalars(launch, signature.scalars, settings.values);
  if (const auto misfits = imposeShapes(launch, settings.shapes); !misfits.empty()) throw Error(misfits.front());

  source::Setup setup{.file = row.file, .kernels = {launch.kernel->name}, .fittedGrid = original.grid};
  for (const Scalar& scalar : signature.scalars) setup.parameters.push_back(parameterOf(scalar, original, launch));
  setup.inputs.resize(launch.buffers.size());
  setup.launch = std::make_shared<const Launch>(std::move(launch));
  return std::make_shared<const source::Setup>(std::move(setup));
}

std::vector<Finding> findingsOf(const Progress& progress, size_t row) {
  std::vector<Finding> findings;
  for (const ProgramFinding& finding : progress.findings)
    if (finding.row == row) findings.push_back(static_cast<const Finding&>(finding));
  std::ranges::stable_sort(findings, {}, &Finding::severity);
  return findings;
}

source::KernelFilePtr asKernelFile(const Row& row) {
  const std::string header = row.file->header.firstLine == 0 ? HeaderWriter(row).write() : "";
  return source::kernelFileFromText(header + withoutMain(row.file->text), row.file->path);
}

}  // namespace gridlens::program

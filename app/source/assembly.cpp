#include "source/assembly.hpp"

#include <cmath>

#include "model/limits.hpp"
#include "source/guess.hpp"
#include "source/text.hpp"

namespace gridlens::source {
namespace {

// A thread has at most 255 registers, so a smaller block always has enough.
constexpr uint64_t kThreadsThatAlwaysFit = kMaxBlockRegisters / 256;

Shape shapeOfVariable(const Signature::Array& array) {
  const uint64_t elements = std::max<uint64_t>(array.variable->bytes / array.element.bytes, 1);
  Shape shape{.rank = std::clamp(static_cast<int>(array.extents.size()), 1, 3)};
  for (int axis = 0; axis + 1 < shape.rank; ++axis)
    shape.size[axis] = std::max(array.extents[array.extents.size() - 1 - axis], 1U);
  shape.size[shape.rank - 1] = static_cast<uint32_t>(elements / shape.size.count());
  return shape;
}

uint32_t blocksFor(uint64_t elements, uint32_t threads) {
  return static_cast<uint32_t>(std::min<uint64_t>((elements - 1) / std::max(threads, 1U) + 1, UINT32_MAX));
}

}  // namespace

Assembly::Assembly(const Plan& plan) : plan_(plan), scope_(plan.header, plan.settings, plan.file->path) {
  scope_.grid = [this] { return plan_.settings.grid ? *plan_.settings.grid : fittedGrid(); };
}

Shape Assembly::declaredShape(const Header::Buffer& buffer) {
  Shape shape{.rank = std::min(static_cast<int>(buffer.extents.size()), 3)};
  for (int i = 0; i < std::ssize(buffer.extents); ++i) {
    const Header::Formula& extent = buffer.extents[buffer.extents.size() - 1 - i];
    const bool isEmpty = scope_(extent).number < 1;
    if (isEmpty && buffer.line != 0)
      fail("{} would be empty, since {} = {}; a size must be at least 1", buffer.name, extent.text,
           numberText(scope_(extent).number));
    if (!isEmpty) shape.size[std::min(i, 2)] *= scope_.sizeOf(extent, "a size of " + buffer.name);
  }
  if (buffer.usedColumns)
    shape.padding = shape.size.x - std::clamp(scope_.sizeOf(buffer.usedColumns, "the used columns"), 1U, shape.size.x);
  return shape;
}

Shape Assembly::shapeOf(const Signature::Array& array) {
  const auto set = plan_.settings.shapes.find(array.name);
  const Header::Buffer& buffer = *named(plan_.header.buffers, array.name);
  if (array.variable && set == plan_.settings.shapes.end() && buffer.line == 0) return shapeOfVariable(array);
  const Shape shape = set != plan_.settings.shapes.end() ? set->second : declaredShape(buffer);
  if (shape.size.count() == 0) fail("{} would be empty; a size must be at least 1", array.name);
  if (array.variable && shape.size.count() != shapeOfVariable(array).size.count())
    fail("{} is declared with {} elements, so it cannot have {}", array.name, shapeOfVariable(array).size.count(),
         shape.size.count());
  return shape;
}

Dim3 Assembly::fittedGrid() {
  const Header& header = plan_.header;
  if (!header.grid.empty()) return scope_.sizeOf(header.grid, "the grid");
  if (!header.fit) return {};
  const Header::Buffer& buffer = *named(header.buffers, header.fit.text);
  Shape shape = shapeOf(*named(plan_.signature.arrays, buffer.name));
  if (shape.rank == 1 && buffer.extents.size() > 1) shape = declaredShape(buffer);
  const Dim3 block = scope_.block();
  if (axesReadBy(plan_.kernel()) <= 1 && block.count() == block.x) return {blocksFor(shape.size.count(), block.x)};
  return {blocksFor(shape.size.x, block.x), blocksFor(shape.size.y, block.y), blocksFor(shape.size.z, block.z)};
}

Buffer Assembly::bufferOf(const Signature::Array& array, uint32_t window) {
  const Shape shape = shapeOf(array);
  const uint64_t elements = shape.size.count();
  if (elements > kMaxBufferBytes / array.element.bytes)
    fail("{} would have {} elements of {} bytes, past the limit of {} GiB for a buffer", array.name, elements,
         array.element.bytes, kMaxBufferBytes >> 30);
  return {.name = array.name,
          .type = array.element,
          .shape = shape,
          .bytes = elements * array.element.bytes,
          .window = window,
          .sizeGuessed = !array.variable && !plan_.settings.shapes.contains(array.name) &&
                         named(plan_.header.buffers, array.name)->line == 0,
          .symbol = array.variable ? array.variable->symbol : ""};
}

Bytes Assembly::arguments(const std::vector<Buffer>& buffers) {
  Bytes bytes(plan_.kernel().argumentBytes);
  const auto put = [&](Number number, ptx::Type type, uint32_t offset) {
    if (offset + bytesOf(type) > bytes.size())
      fail("the arguments of {} do not match its debug information", plan_.kernel().name);
    store(number, type, &bytes[offset]);
  };
  for (const Signature::Scalar& scalar : plan_.signature.scalars) {
    const Number number = scope_.valueOf(scalar.name).number;
    if (!scalar.holds(number))
      fail("{} is {}, which cannot hold {}", scalar.name, scalar.typeName(), numberText(number));
    put(number, scalar.type, scalar.offset);
  }
  for (size_t i = 0; i < buffers.size(); ++i)
    if (buffers[i].symbol.empty()) put(buffers[i].address(), ptx::Type::U64, plan_.signature.arrays[i].offset);
  return bytes;
}

Launch Assembly::launch() {
  const Settings& settings = plan_.settings;
  Launch launch{.kernel = plan_.chosen.kernel,
                .skippedBarrierLines = settings.skippedBarrierLines,
                .loopBudget = settings.loopBudget};
  for (const Signature::Array& array : plan_.signature.arrays)
    launch.buffers.push_back(bufferOf(array, static_cast<uint32_t>(launch.buffers.size())));
  requireWithinOurLimits(launch);  // Even a launch that will be rejected has its buffers made.
  launch.arguments = arguments(launch.buffers);
  launch.block = scope_.block();
  launch.grid = scope_.grid();
  if (settings.sharedBytes)
    launch.dynamicSharedBytes = *settings.sharedBytes;
  else if (plan_.header.sharedBytes)
    launch.dynamicSharedBytes = scope_.sizeOf(plan_.header.sharedBytes, "the shared memory");

  if (!rejectionsOf(launch).empty()) return launch;
  if (launch.block.count() > kThreadsThatAlwaysFit)
    launch.registersPerThread = plan_.chosen.unit->registersOf(plan_.kernel().symbol);
  if (rejectionsOf(launch).empty()) requireWithinOurLimits(launch);
  return launch;
}

Parameter Assembly::parameterOf(const Header::Parameter& declared) {
  const Signature::Scalar* scalar = named(plan_.signature.scalars, declared.name);
  const Value usual = scope_(declared.value);
  Parameter parameter{.name = declared.name,
                      .about = declared.about,
                      .value = static_cast<double>(scope_.valueOf(declared.name).number),
                      .isInteger = scalar ? !isFloat(scalar->type) : usual.isInteger,
                      .isMacro = declared.isMacro};
  const double reach = std::max(4 * std::fabs(static_cast<double>(usual.number)), parameter.isInteger ? 64.0 : 10.0);
  std::tie(parameter.low, parameter.high) =
      declared.range.value_or(std::pair{parameter.isInteger && usual.number >= 0 ? 0 : -reach, reach});
  if (!plan_.settings.values.contains(declared.name) && scope_.knows(declared.value.text))
    parameter.follows = declared.value.text;
  return parameter;
}

std::vector<Parameter> Assembly::parameters() {
  std::vector<Parameter> all;
  all.reserve(plan_.header.parameters.size());
  for (const Header::Parameter& declared : plan_.header.parameters) all.push_back(parameterOf(declared));
  return all;
}

std::string Assembly::withNumbers(const Header::Constraint& constraint) {
  if (constraint.sentence.empty()) return fmt::format("This kernel needs {}.", constraint.holds.text);
  std::string sentence = constraint.sentence;
  for (std::string formula; !(formula = between(sentence, "{", "}")).empty();)
    sentence =
        replaced(sentence, fmt::format("{{{}}}", formula), numberText(scope_({formula, constraint.holds.line}).number));
  return sentence;
}

std::vector<std::string> Assembly::brokenConstraints() {
  std::vector<std::string> sentences;
  for (const Header::Constraint& constraint : plan_.header.constraints)
    if (isPossibleBlock(scope_.block()) && scope_(constraint.holds).number == 0)
      sentences.push_back(withNumbers(constraint));
  return sentences;
}

}  // namespace gridlens::source

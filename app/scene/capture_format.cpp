// A launch that no compiler of ours built, so all that the engines take on trust is checked here.

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "model/large_memory.hpp"
#include "model/limits.hpp"
#include "ptx/module.hpp"
#include "scene/format.hpp"

namespace gridlens::scene {
namespace {

constexpr uint64_t kMaxSharedBytes = uint64_t{227} * 1024;
constexpr int kMaxPointerDepth = 3;
constexpr size_t kChunkBytes = 12;

template <class Enum>
std::vector<std::string_view> namesUpTo(Enum last) {
  std::vector<std::string_view> names;
  for (int value = 0; value <= static_cast<int>(last); ++value) names.push_back(nameOf(static_cast<Enum>(value)));
  return names;
}

void typeFields(const Node& node, ptx::DataType& type, int depth) {
  node["name"].line(type.name);
  node["bytes"].number(type.bytes, 0, kMaxBufferBytes);
  if (depth == kMaxPointerDepth) return;
  node["parts"].list(type.parts, [&](const Node& at, ptx::Part& part) {
    at["name"].line(part.name);
    at["type"].name(part.type, namesUpTo(ptx::Type::F64));
    at["offset"].number(part.offset);
    at.require(part.type > ptx::Type::Pred && uint64_t{part.offset} + bytesOf(part.type) <= type.bytes);
    at["is_bool"].flag(part.isBool);
    at["to_const"].flag(part.pointsToConst);
    std::optional<ptx::DataType> pointee = part.pointee ? std::optional(*part.pointee) : std::nullopt;
    at["to"].maybe(pointee, [&](const Node& to, ptx::DataType& value) { typeFields(to, value, depth + 1); });
    if (pointee) part.pointee = std::make_shared<const ptx::DataType>(std::move(*pointee));
    at.require(!pointee || part.type == ptx::Type::U64, "is too small for a pointer");
  });
}

// Only the last row, or the last slice, may be short.
bool fits(const Shape& shape, uint64_t elements) {
  const uint64_t cells = shape.size.count(),
                 last = shape.rank == 1 ? 1 : cells / std::max(shape.size[shape.rank - 1], 1U);
  return cells >= elements && cells - elements < last && cells <= 2 * kMaxBufferBytes;
}

void planeField(const Node& node, PlanePtr& plane) {
  Blob blob = plane ? std::make_shared<const Bytes>(copyOfBytes(plane->host())) : nullptr;
  node.blob(blob);
  if (node.reading() && blob) plane = planeOf(*blob);
}

void bufferFields(const Node& node, Buffer& buffer) {
  node["name"].line(buffer.name);
  node["name"].require(!buffer.name.contains('/'), "is not a name");  // --dump makes files of it.
  typeFields(node["type"], buffer.type, 0);
  node["type"].require(buffer.type.bytes != 0 && !buffer.type.parts.empty(), "is empty");
  node["bytes"].number(buffer.bytes, 0, kMaxBufferBytes);
  shapeFields(node["shape"], buffer.shape);
  node["shape"].require(fits(buffer.shape, buffer.elements()), "does not fit the buffer");
  node["window"].number(buffer.window, 0, kBufferWindows - 1);
  planeField(node["contents"], buffer.contents);
  node["contents"].require(!buffer.contents || buffer.contents->bytes() == buffer.bytes, "has the wrong size");
  node["initialised"].flag(buffer.initialised);
  planeField(node["initialised_bits"], buffer.initialisedBits);
  node["initialised_bits"].require(!buffer.initialisedBits || buffer.initialisedBits->bytes() >= (buffer.bytes + 7) / 8,
                                   "has the wrong size");
  node["symbol"].line(buffer.symbol);
}

void requireOwnPlaces(const Node& node, const Launch& launch) {
  std::set<uint32_t> windows;
  std::set<std::string> symbols;
  for (const Buffer& buffer : launch.buffers) {
    node.require(windows.insert(buffer.window).second, "share an address");
    const auto isItsVariable = [&](const ptx::Variable& variable) {
      return variable.symbol == buffer.symbol && variable.bytes == buffer.bytes &&
             (variable.space == ptx::Space::Global || variable.space == ptx::Space::Constant);
    };
    node.require(buffer.symbol.empty() || (std::ranges::any_of(launch.kernel->variables, isItsVariable) &&
                                           symbols.insert(buffer.symbol).second),
                 "stand for a variable that the kernel does not have");
  }
}

void kernelFields(const Node& node, program::Row& row, Launch& launch, const Folder& folder) {
  Blob text = row.code ? blobOf(row.code->ptx) : nullptr;
  std::string symbol = launch.kernel ? launch.kernel->symbol : "";
  node["ptx"].blob(text);
  node["symbol"].line(symbol);
  if (!node.reading()) return;
  node["ptx"].require(text != nullptr, "is missing");
  program::DeviceCode code{std::string(textOf(*text))};
  ptx::Module module = *ptx::parseModule(code.ptx);
  for (std::string& file : module.files) {
    if (file.starts_with(kLibraryFolder))
      code.libraryFiles.push_back(file);
    else if (!file.empty())
      file = folder.path + file.substr(file.rfind('/') + 1);
  }
  launch.kernel = ptx::loadKernel(module, symbol, code.libraryFiles);
  row.code = std::make_shared<const program::DeviceCode>(std::move(code));
}

void launchFields(const Node& node, Launch& launch) {
  dimFields(node["grid"], launch.grid);
  dimFields(node["block"], launch.block);
  node["shared_bytes"].number(launch.dynamicSharedBytes);
  node["shared_limit"].number(launch.sharedLimit, 0, kMaxSharedBytes);
  node["registers"].number(launch.registersPerThread, 0, 255);
  node["loop_budget"].number(launch.loopBudget, 1, kMaxLoopBudget);
  linesFields(node["skipped_barriers"], launch.skippedBarrierLines);
  Blob arguments = std::make_shared<const Bytes>(launch.arguments);
  node["arguments"].blob(arguments);
  node["arguments"].require(arguments->size() == launch.kernel->argumentBytes, "do not fit the kernel");
  launch.arguments = *arguments;
  node["buffers"].list(launch.buffers, bufferFields);
  requireOwnPlaces(node["buffers"], launch);
}

// For each 32 elements, a little-endian int64 that numbers them and a uint32 of bits.
void elementsFields(const Node& node, ElementSet& elements) {
  Bytes bytes(elements.chunks().size() * kChunkBytes);
  for (size_t i = 0; i < elements.chunks().size(); ++i)
    std::memcpy(&bytes[i * kChunkBytes], &elements.chunks()[i], kChunkBytes);
  Blob blob = bytes.empty() ? nullptr : std::make_shared<const Bytes>(std::move(bytes));
  node.blob(blob);
  if (!node.reading() || !blob) return;
  std::vector<ElementSet::Chunk> chunks(blob->size() / kChunkBytes);
  for (size_t i = 0; i < chunks.size(); ++i) {
    std::memcpy(&chunks[i].index, &(*blob)[i * kChunkBytes], sizeof(int64_t));
    std::memcpy(&chunks[i].bits, &(*blob)[i * kChunkBytes + sizeof(int64_t)], sizeof(uint32_t));
    node.require(chunks[i].bits != 0 && chunks[i].index >= -(int64_t{1} << 35) && chunks[i].index <= int64_t{1} << 35);
  }
  elements = ElementSet(std::move(chunks));
}

// Buffers come first among a launch's arrays. The order of the others is our loader's, so they go by their symbols.
void arrayFields(const Node& node, int& array, const Launch& launch) {
  std::vector<std::string> names;
  for (const ArrayInfo& info : arraysOf(launch))
    names.push_back(names.size() < launch.buffers.size() ? fmt::format("buffer {}", names.size())
                                                         : launch.kernel->variables[info.variable].symbol);
  std::string name = array >= 0 ? names.at(array) : "";
  node.text(name);
  const auto found = std::ranges::find(names, name);
  array = name.empty() || found == names.end() ? -1 : static_cast<int>(found - names.begin());
}

void findingFields(const Node& node, program::ProgramFinding& finding, const program::Row& row, const Folder& folder) {
  using ptx::Space;
  node["kind"].name(finding.kind, namesUpTo(FindingKind::IdleThreads));
  node["severity"].name(finding.severity, namesUpTo(Severity::Note));
  node["space"].maybe(finding.space, [](const Node& at, Space& space) {
    at.name(space, {"generic", "global", "shared", "local", "constant", "param"});
  });
  node["buffer"].text(finding.buffer);
  folder.field(node["file"], finding.file);
  linesFields(node["lines"], finding.lines);
  node["lines"].require(!finding.lines.empty(), "is empty");
  node["title"].text(finding.title);
  node["explanation"].text(finding.explanation);
  node["repeats"].number(finding.repeats);
  bool ofLaunch = finding.row.has_value();
  node["of_launch"].flag(ofLaunch);
  if (!ofLaunch) return;
  const Launch& launch = *row.launch;
  finding.row = 0;
  arrayFields(node["array"], finding.array, launch);
  elementsFields(node["elements"], finding.elements);
  node["thread"].maybe(finding.thread, [&](const Node& at, uint32_t& thread) {
    at.number(thread);
    at.require(rejectionsOf(launch).empty() && thread / launch.block.count() < launch.grid.count());
  });
}

void rowFields(const Node& node, program::Row& row, const Folder& folder) {
  source::KernelFile file = row.file ? *row.file : source::KernelFile{};
  folder.field(node["kernel_file"], file.path);
  sourceFields(node["kernel_text"], file.text);
  if (node.reading()) row.file = source::kernelFileFromText(file.text, file.path);
  folder.field(node["host_file"], row.site.file);
  node["host_line"].number(row.site.line, 0, source::kMaxSourceBytes + 1);
  node["number"].number(row.first);
  node["count"].number(row.count, 1);
  node["varies"].flag(row.varies);
  node["ran"].flag(row.ran);
}

}  // namespace

void captureFields(const Node& node, Capture& capture, const Folder& folder) {
  Launch launch = capture.row.launch ? *capture.row.launch : Launch{};
  kernelFields(node, capture.row, launch, folder);
  launchFields(node, launch);
  capture.row.launch = std::make_shared<const Launch>(std::move(launch));
  rowFields(node, capture.row, folder);
  sourceFields(node["program_text"], capture.text);
  node["findings"].list(capture.findings, [&](const Node& at, program::ProgramFinding& finding) {
    findingFields(at, finding, capture.row, folder);
  });
}

}  // namespace gridlens::scene

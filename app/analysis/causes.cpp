#include "analysis/causes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/words.hpp"

namespace gridlens::analysis {
namespace {

constexpr std::string_view kAxes = "xyz";

bool covers(Dim3 reach, Dim3 needed) { return reach.x >= needed.x && reach.y >= needed.y && reach.z >= needed.z; }

std::string shapeText(const ArrayTrace& array, const Layout& layout) {
  const Dim3 shape = layout.shape;
  if (shape.y == 1 && shape.z == 1) return fmt::format("{} has {}", arrayName(array), counted(shape.x, "element"));
  const std::string rows = fmt::format("{} and {}", counted(shape.x, "column"), counted(shape.y, "row"));
  return fmt::format("{} has {}{}", arrayName(array), shape.z == 1 ? "" : counted(shape.z, "slice") + " of ", rows);
}

// The far corner of the threads that stored or tried to.
Dim3 storingExtent(const Evidence& evidence) {
  const auto flags = evidence.trace.threads->as<uint8_t>();
  const auto perBlock = static_cast<uint32_t>(evidence.launch.block.count());
  const Dim3 block = evidence.launch.block;
  Dim3 extent{0, 0, 0};
  for (uint32_t first = 0; first < flags.size(); first += perBlock) {
    const Dim3 corner = globalPlace(evidence.launch, first);
    for (uint32_t row = 0; row < block.y * block.z; ++row) {
      uint32_t end = block.x;
      while (end > 0 && (flags[first + row * block.x + end - 1] & (kThreadWrote | kThreadWroteOutside)) == 0) --end;
      if (end > 0) extent = {std::max(extent.x, corner.x + end), std::max(extent.y, corner.y + row % block.y + 1), 1};
    }
  }
  return extent;
}

bool blameSwappedAxes(const Evidence& evidence, Finding& finding, const Layout& layout) {
  const Dim3 needed = layout.needed();
  const Dim3 turned{needed.y, needed.x, needed.z};
  if (needed.x == needed.y || layout.shape.y == 1) return false;
  const Dim3 reach = reachOf(evidence.launch);
  const std::string roles =
      fmt::format("The kernel takes the column from {} and the row from {}, and {}", layout.swapped ? 'y' : 'x',
                  layout.swapped ? 'x' : 'y', shapeText(evidence.array(finding.array), layout));
  if (!covers(reach, needed) && gridCovering(turned, evidence.launch.block) == evidence.launch.grid) {
    finding.remedy.grid = gridCovering(needed, evidence.launch.block);
    return blame(finding, Cause::AxesSwapped,
                 fmt::format("{}, but the launch spans {} threads in x and {} in y: x and y are swapped.", roles,
                             reach.x, reach.y));
  }
  if (!covers(reach, turned) || storingExtent(evidence) != Dim3{turned.x, turned.y, 1}) return false;
  return blame(finding, Cause::AxesSwapped,
               fmt::format("{}, but the threads that write span {} in x and {} in y: x and y are swapped, in the "
                           "index or in the guard.",
                           roles, turned.x, turned.y));
}

struct UnreadAxis {
  int axis = 0;
  bool ofGrid = false;
};

bool readsIndex(const ptx::Kernel& kernel, UnreadAxis index) {
  const ptx::Special x = index.ofGrid ? ptx::Special::CtaidX : ptx::Special::TidX;
  return kernel.reads(static_cast<ptx::Special>(static_cast<int>(x) + index.axis));
}

// Empty for a kernel that reads no index at all, since it cannot have mistaken one for another.
std::vector<UnreadAxis> unreadAxes(const Launch& launch) {
  std::vector<UnreadAxis> unread;
  bool readsAny = false;
  for (const bool ofGrid : {false, true})
    for (int axis = 0; axis < 3; ++axis) {
      if (readsIndex(*launch.kernel, {axis, ofGrid}))
        readsAny = true;
      else if ((ofGrid ? launch.grid : launch.block)[axis] > 1)
        unread.push_back({axis, ofGrid});
    }
  return readsAny ? unread : std::vector<UnreadAxis>{};
}

bool blameAxis(const Launch& launch, Finding& finding, UnreadAxis unread) {
  const Dim3 size = unread.ofGrid ? launch.grid : launch.block;
  finding.remedy.grid = launch.grid;
  finding.remedy.block = launch.block;
  for (const UnreadAxis each : unreadAxes(launch)) {
    Dim3& folded = *(each.ofGrid ? finding.remedy.grid : finding.remedy.block);
    const uint32_t extent = std::exchange(folded[each.axis], 1);
    if (readsIndex(*launch.kernel, {0, each.ofGrid})) folded.x *= extent;
  }
  return blame(finding, Cause::AxisNeverRead,
               fmt::format("The {0} has {1} {2} along {3}, but the kernel never reads {4}.{3}, so they all do the "
                           "same work.",
                           unread.ofGrid ? "grid" : "block", size[unread.axis], unread.ofGrid ? "blocks" : "threads",
                           kAxes[unread.axis], unread.ofGrid ? "blockIdx" : "threadIdx"));
}

// For kernels whose threads each write several elements, one stretch to a block.
bool blameTooFewBlocks(const Evidence& evidence, Finding& finding) {
  const Launch& launch = evidence.launch;
  const ArrayTrace& array = evidence.array(finding.array);
  const uint64_t threads = launch.grid.count() * launch.block.count();
  const bool isPrefix = std::cmp_equal(finding.elements.first(), array.written);
  if (!isPrefix || array.written == 0 || array.written % threads != 0 || launch.grid.count() != launch.grid.x ||
      !evidence.kernel.reads(ptx::Special::CtaidX))
    return false;
  const uint64_t each = array.written / launch.grid.x;
  finding.remedy.grid = Dim3{static_cast<uint32_t>((array.elements() + each - 1) / each), 1, 1};
  return blame(finding, Cause::GridTooSmall,
               fmt::format("Each block writes {}, so it takes {}, and the grid has {}.", counted(each, "element"),
                           counted(finding.remedy.grid->x, "block"), launch.grid.x));
}

}  // namespace

bool blameIndex(const Evidence& evidence, Finding& finding) {
  const Layout* layout = evidence.layoutOf(finding.array);
  if (layout == nullptr) return false;
  const Launch& launch = evidence.launch;
  if (layout->gridDimForBlockDim)
    return blame(finding, Cause::GridDimForBlockDim,
                 fmt::format("Each block starts {0} elements after the last, but has {1} threads: the index multiplies "
                             "blockIdx.x by gridDim.x ({0}) where it needs blockDim.x ({1}).",
                             launch.grid.x, launch.block.x));
  if (layout->sound()) return blameSwappedAxes(evidence, finding, *layout);
  return blame(
      finding, Cause::WrongRowStride,
      fmt::format("The index multiplies the row by {}{}, but a row of {} has {} elements: the row stride is "
                  "wrong.",
                  layout->rowStride, layout->rowStride == layout->shape.y ? ", which is the number of rows" : "",
                  arrayName(evidence.array(finding.array)), layout->rightStride));
}

bool blameUnreadAxis(const Evidence& evidence, Finding& finding) {
  const auto unread = unreadAxes(evidence.launch);
  return !unread.empty() && blameAxis(evidence.launch, finding, unread.front());
}

bool blameUnreadAxis(const Evidence& evidence, Finding& finding, uint32_t first, uint32_t second) {
  ThreadPlace one = placeOfThread(evidence.launch, first);
  const ThreadPlace other = placeOfThread(evidence.launch, second);
  std::optional<UnreadAxis> differing;
  for (const UnreadAxis unread : unreadAxes(evidence.launch)) {
    const uint32_t theirs = (unread.ofGrid ? other.block : other.thread)[unread.axis];
    if (std::exchange((unread.ofGrid ? one.block : one.thread)[unread.axis], theirs) != theirs && !differing)
      differing = unread;
  }
  return differing && one.block == other.block && one.thread == other.thread &&
         blameAxis(evidence.launch, finding, *differing);
}

bool blameMissingGuard(const Evidence& evidence, Finding& finding, int output, std::span<const uint32_t> threads) {
  const Layout* layout = output >= 0 ? evidence.layoutOf(output) : nullptr;
  if (layout == nullptr || !layout->sound()) return false;
  const Dim3 needed = layout->needed();
  const auto hasElement = [&](uint32_t thread) { return liesWithin(globalPlace(evidence.launch, thread), needed); };
  if (std::ranges::any_of(threads, hasElement)) return false;

  finding.remedy.needed = needed;
  finding.remedy.line = std::ranges::min(finding.lines);
  return blame(
      finding, Cause::MissingGuard,
      fmt::format("The launch has {} threads but {}, and no guard keeps the spare threads from line {}.",
                  sizeText(reachOf(evidence.launch)), shapeText(evidence.array(output), *layout), finding.remedy.line));
}

bool blameShortGrid(const Evidence& evidence, Finding& finding) {
  const Layout* layout = evidence.layoutOf(finding.array);
  if (layout == nullptr) return blameTooFewBlocks(evidence, finding);
  const Launch& launch = evidence.launch;
  const Dim3 needed = layout->needed();
  const Dim3 reach = reachOf(launch);
  if (covers(reach, needed)) return false;

  int axis = 0;
  while (reach[axis] >= needed[axis]) ++axis;
  if (!readsIndex(evidence.kernel, {axis, true}))
    return blame(finding, Cause::AxisNeverRead,
                 fmt::format("{}, but the kernel never reads blockIdx.{}, so it reaches only as far as one block: {}.",
                             shapeText(evidence.array(finding.array), *layout), kAxes[axis], launch.block[axis]));

  finding.remedy.grid = gridCovering(needed, launch.block);
  explain(finding, fmt::format("Along {}, {} of {} {} {}, and {} are needed.", kAxes[axis],
                               counted(launch.grid[axis], "block"), counted(launch.block[axis], "thread"),
                               verb(launch.grid[axis], "makes", "make"), reach[axis], needed[axis]));
  if (launch.grid[axis] != needed[axis] / launch.block[axis])
    return blame(finding, Cause::GridTooSmall,
                 fmt::format("The grid is too small: it takes {} blocks.", sizeText(*finding.remedy.grid)));
  return blame(finding, Cause::GridRoundedDown,
               fmt::format("The grid looks rounded down, as {0} / {1} is in whole numbers. Round up: ({0} + {2}) / {1} "
                           "= {3}.",
                           needed[axis], launch.block[axis], launch.block[axis] - 1, (*finding.remedy.grid)[axis]));
}

}  // namespace gridlens::analysis

#include "cpu/replay_earlier.hpp"

#include <algorithm>
#include <set>

namespace gridlens::cpu {
namespace {

constexpr uint32_t kTriedAtEachEnd = 16;
constexpr size_t kMostLookups = 1 << 14;  // Each may be a trip to the GPU; past this, one copy is cheaper.

// The cells that it read and that the kernel may write, sorted.
std::vector<ReplayCell> changeableInputs(const Script& script, const Recording& alone) {
  std::vector<ReplayCell> cells;
  for (int array = 0; array < std::ssize(alone.read); ++array)
    if (script.plan.uses[array].mayWrite())
      for (const Touch& touch : alone.read[array]) cells.push_back({array, touch.element});
  std::ranges::sort(cells);
  return cells;
}

bool hasEarlierWriter(const Trace& trace, std::span<const ReplayCell> cells, uint32_t firstThread) {
  return std::ranges::any_of(cells, [&](ReplayCell cell) {
    const PlanePtr& plane = trace.arrays[cell.array].lowest;
    if (!plane) return false;
    const bool copies = cells.size() > kMostLookups;
    return ~(copies ? plane->as<uint32_t>()[cell.element] : plane->at<uint32_t>(cell.element)) < firstThread;
  });
}

// The first blocks, those just before, its neighbours in the grid, its mirror images, and some in between.
std::set<uint32_t> likelyWriters(Dim3 grid, uint32_t block) {
  std::set<uint32_t> sample;
  const auto add = [&](uint64_t number) {
    if (number < block) sample.insert(static_cast<uint32_t>(number));
  };
  for (uint64_t i = 0; i < kTriedAtEachEnd; ++i)
    for (const uint64_t number : {i, block - 1 - i, block * i / kTriedAtEachEnd}) add(number);
  for (const uint64_t stride : {uint64_t{grid.x}, uint64_t{grid.x} * grid.y})
    for (const uint64_t number : {block - stride - 1, block - stride, block - stride + 1}) add(number);
  const Dim3 place = grid.placeOf(block);
  add(grid.numberOf({place.y, place.x, place.z}));
  add(grid.count() - 1 - block);
  return sample;
}

}  // namespace

bool readsFromEarlierBlocks(const Script& script, uint32_t block, const Recording& alone,
                            const ReplayOptions& options) {
  const auto cells = changeableInputs(script, alone);
  if (cells.empty() || block == 0) return false;
  if (options.trace != nullptr && !options.trace->stopped)
    return hasEarlierWriter(*options.trace, cells, block * script.threads());

  bool found = false;
  const auto look = [&](std::span<const ReplayAccess> lanes) {
    for (const ReplayAccess& access : lanes)
      found = found || (access.op != AccessOp::Load && std::ranges::binary_search(cells, access.cell()));
  };
  const ReplayedBlock start(script, false);
  Overlay memory(script);
  for (const uint32_t other : likelyWriters(script.launch.grid, block))
    if (!runPlainly(script, start, other, memory, options.mostSteps, options.stop, look) || found) break;
  return found;
}

uint32_t runEarlierBlocks(const Script& script, uint32_t block, Overlay& memory, const ReplayOptions& options) {
  const ReplayedBlock start(script, false);
  for (uint32_t other = 0; other < block; ++other) {
    if (options.progress && other % 64 == 0) options.progress(static_cast<double>(other) / block);
    if (!runPlainly(script, start, other, memory, options.mostSteps, options.stop)) return other + 1;
  }
  return block;
}

}  // namespace gridlens::cpu

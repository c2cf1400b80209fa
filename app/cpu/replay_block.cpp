#include "cpu/replay_block.hpp"

#include "cpu/fixed_registers.hpp"

namespace gridlens::cpu {

ReplayedBlock::ReplayedBlock(const Script& script, bool isFollowed) : followed(isFollowed) {
  for (uint32_t first = 0; first < script.threads(); first += 32) {
    const uint32_t count = std::min(32U, script.threads() - first);
    ReplayedWarp& warp = warps.emplace_back(ReplayedWarp{{Registers(script.program.slots, 32)}});
    setFixedRegisters(script.context(), first, count, warp.registers);
    warp.alive.warps[0] = ~0U >> (32 - count);
    warp.groups = {{warp.alive}};
    warp.firstThread = first;
    warp.times.resize(32);
    warp.local.resize(size_t{32} * script.layout().localBytes);
    if (!followed) continue;
    warp.flow = DataFlow(script);
    warp.variables.resize(script.launch.kernel->values.size());
  }
  for (const int array : script.sharedArrays) {
    const ArrayInfo& info = script.plan.arrays[array];
    shared.push_back(
        {array, Bytes(info.elements() * info.type.bytes), std::vector<SharedCell>(followed ? info.elements() : 0)});
  }
  sharedShadow.resize(followed ? script.layout().sharedShadows : 0);
}

size_t ReplayedBlock::bytes(const Script& script) const {
  constexpr size_t kBytesOfSlot = 320;
  size_t total = sharedShadow.size() * sizeof(uint64_t);
  for (const SharedArray& array : shared) total += array.bytes.size() + array.cells.size() * sizeof(SharedCell);
  for (const ReplayedWarp& warp : warps)
    total += script.program.slots * kBytesOfSlot + warp.local.size() + warp.flow.bytes() +
             warp.variables.size() * sizeof(WarpVariable);
  return total;
}

}  // namespace gridlens::cpu

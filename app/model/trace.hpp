#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/element_set.hpp"
#include "model/launch.hpp"
#include "model/plane.hpp"
#include "model/run_state.hpp"

namespace gridlens {

// Anything that a kernel can address. A launch's arrays are its buffers, in order, then its kernel's variables.
struct ArrayInfo {
  std::string name;  // Empty for what the compiler made, such as string literals.
  ptx::Space space = ptx::Space::Global;
  ptx::DataType type;
  Shape shape;
  uint64_t bytes = 0;
  uint64_t address = 0;
  int variable = -1;  // Index into Kernel::variables, if it is one.

  uint64_t elements() const { return (bytes + type.bytes - 1) / type.bytes; }
};

std::vector<ArrayInfo> arraysOf(const Launch& launch);

struct ArrayTrace : ArrayInfo {
  // Global and constant memory only. One entry for each element, but for `values`, which holds the bytes.
  PlanePtr values;
  PlanePtr lowest;   // uint32: the complement (~) of the lowest writing thread, so 0 for none. Null: nobody wrote.
  PlanePtr highest;  // uint32: the highest writing thread. Null: the same as the lowest.
  PlanePtr writes;   // uint32. Null: 1 wherever there is a writer.
  PlanePtr reads;    // uint32. Null unless RunOptions::countReads, and if nothing could read it.
  uint64_t written = 0;
  uint64_t multipleWriters = 0;
  bool mayBeWritten = false;  // The kernel has a store or atomic that can reach it, run or not.
  bool read = false;          // Some thread loaded from it; if nothing can write it, some load can reach it.

  // In shared and local arrays these hold an element if it is so in any block or thread.
  ElementSet writtenOutside;
  ElementSet readOutside;
  ElementSet raced;
  ElementSet racedAlike;         // Races of plain stores of one value. None of these is in `raced`.
  ElementSet readUninitialised;  // None of these is in a race.

  std::optional<uint32_t> lowestWriter(uint64_t element) const;
  std::optional<uint32_t> highestWriter(uint64_t element) const;
};

// All faults of one kind at one site in one array.
struct Fault {
  FaultKind kind = FaultKind::OutOfBounds;
  int site = -1;
  int array = -1;
  uint64_t count = 0;  // How often. For a race, a divergent barrier or an endless loop it depends on scheduling.
  // For a race or a divergent block barrier these are the first threads of blocks. For an endless loop, any one.
  uint32_t lowestThread = 0;
  uint32_t highestThread = 0;
  int64_t element = 0;       // The lowest that `lowestThread` touched.
  int64_t lowestOffset = 0;  // In bytes from the array's start. With no array, the address.
  int64_t highestOffset = 0;
  bool operator==(const Fault&) const = default;
};

// What one site did to one watched element, over the whole grid. It does not depend on scheduling.
struct WatchSummary {
  int watch = 0;
  int site = 0;
  uint64_t count = 0;
  uint32_t lowestThread = 0;
  uint32_t highestThread = 0;
};

enum class EngineKind : uint8_t { Cpu, Gpu };

// What the whole grid did.
struct Trace {
  EngineKind engine = EngineKind::Cpu;
  double milliseconds = 0;
  std::vector<std::string> rejections;  // From rejectionsOf. If there are any, nothing ran: arrays have values only.
  bool stopped = false;                 // An endless loop ended the launch, so the rest is partial.
  bool setsIncomplete = false;          // There were too many scattered faulty elements; the sets hold only some.
  std::vector<ArrayTrace> arrays;
  std::vector<Fault> faults;                   // Sorted by kind, site and array.
  PlanePtr threads;                            // uint8 of kThread… bits for each thread.
  PlanePtr blocks;                             // A BlockRun for each block. GPU only.
  std::vector<std::vector<int>> arraysOfSite;  // For each site, the arrays that it can reach.
  std::string output;                          // From printf.
  std::vector<WatchedAccess> watched;          // At most kMaxWatchedAccesses, sorted by watch, thread and time.
  std::vector<WatchSummary> watchSummaries;
};

}  // namespace gridlens

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/dim3.hpp"
#include "model/element_set.hpp"
#include "ptx/type.hpp"

namespace gridlens {

enum class FindingKind : uint8_t {
  InvalidLaunch,
  OutOfBounds,
  Misaligned,
  InvalidPointer,
  Unwritten,
  Race,
  UninitializedRead,
  BarrierDivergence,
  WrongValue,
  Assertion,
  EndlessLoop,
  BadCopy,
  Uncoalesced,
  BankConflict,
  IdleThreads
};

enum class Severity : uint8_t { Error, Warning, Note };

// The mistake that the evidence points to.
enum class Cause : uint8_t {
  Unknown,
  GridRoundedDown,
  GridTooSmall,
  GridAndBlockSwapped,
  BlockTooLarge,
  MissingGuard,
  GuardOffByOne,
  AxesSwapped,
  AxisNeverRead,
  GridDimForBlockDim,
  WrongRowStride,
  BytesForElements,
  DynamicSharedSize,
  MissingBarrier,
  MissingBarrierBeforeReuse,
  SkippedBarrier,
  BarrierInBranch,
  MissingAtomic,
  SharedPartlyFilled,
  NeverCleared,
  OtherFault  // It follows from another finding.
};

// What the evidence suggests about mending a finding. None of it has been tried.
struct Remedy {
  int line = 0;       // The line to change, or that a guard or barrier must come before.
  int afterLine = 0;  // The line that a barrier must follow.
  std::optional<Dim3> grid;
  std::optional<Dim3> block;
  std::optional<uint64_t> sharedBytes;
  std::optional<Dim3> needed;  // How many threads along x, y and z have an element.
  bool operator==(const Remedy&) const = default;
};

// One thing wrong with a launch, however often it happened.
struct Finding {
  FindingKind kind = FindingKind::InvalidLaunch;
  Severity severity = Severity::Error;
  std::optional<ptx::Space> space;
  int array = -1;  // Index into Trace::arrays.
  std::string buffer;
  std::string file;
  std::vector<int> lines;  // The line to look at first comes first.
  ElementSet elements;
  std::optional<uint32_t> thread;  // One that shows it.
  std::string title;               // One sentence with this launch's numbers.
  std::string explanation;         // By whom, and the likely cause.
  Cause cause = Cause::Unknown;
  Remedy remedy;

  bool operator==(const Finding&) const = default;
};

// As scripts know them: "out-of-bounds", "error", "shared".
std::string_view nameOf(FindingKind kind);
std::string_view nameOf(Severity severity);
std::string_view nameOfSpace(ptx::Space space);

}  // namespace gridlens

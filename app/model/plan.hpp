#pragma once

#include <vector>

#include "model/checks.hpp"
#include "model/trace.hpp"

namespace gridlens {

struct SitePlan {
  std::vector<int> arrays;  // All that the access can reach.
  int array = -1;           // The one that its address is derived from, if that is certain.
  AccessForm form;
  bool skipped = false;  // A barrier that is switched off.
};

struct ArrayPlan {
  bool mayLoad = false;
  bool mayStore = false;
  bool mayAtomic = false;
  bool mayExchange = false;
  bool storesWholeElements = true;  // Every store is known to reach this array, and fills one element.
  uint32_t granule = 8;             // The size of its smallest access.

  bool mayWrite() const { return mayStore || mayAtomic; }
  bool onlyStoresWholeElements() const { return mayStore && !mayLoad && !mayAtomic && storesWholeElements; }
};

// What can be told from a launch's code and pointers before it runs. It lets the engines leave out exactly those
// checks that cannot fail.
struct Plan {
  std::vector<ArrayInfo> arrays;
  std::vector<ArrayPlan> uses;
  std::vector<SitePlan> sites;
  std::vector<int> arrayOfVariable;

  uint64_t addressOf(const ptx::Operand& symbol) const {
    return arrays[arrayOfVariable[symbol.index]].address + symbol.value;
  }
};

Plan planOf(const Launch& launch);

// What a `fault` instruction at a site of this kind records.
FaultKind faultAt(ptx::SiteKind kind);

// The bytes of the launch's arguments that an `arg` instruction reads.
uint64_t argumentOf(const Launch& launch, const ptx::Instruction& instruction);

}  // namespace gridlens

#pragma once

#include <initializer_list>
#include <map>

#include "analysis/findings.hpp"
#include "analysis/layout.hpp"

namespace gridlens::analysis {

using Faults = std::vector<Fault>;

// A launch and its Trace, with the questions that several checks ask of them.
class Evidence {
 public:
  Evidence(const Launch& ran, const Trace& result, const Context& known)
      : launch(ran), kernel(*ran.kernel), trace(result), context(known) {}

  const Launch& launch;
  const ptx::Kernel& kernel;
  const Trace& trace;
  const Context& context;

  const ArrayTrace& array(int index) const { return trace.arrays[index]; }
  const ptx::Site& site(int index) const { return kernel.sites[index]; }
  int lineOf(int index) const { return site(index).location.line; }
  bool stores(int index) const { return site(index).kind != ptx::SiteKind::Load; }
  bool sizeGuessed(int index) const { return index < std::ssize(launch.buffers) && launch.buffers[index].sizeGuessed; }

  bool has(FaultKind kind) const;
  // By array, which is -1 for faults in none. Each list starts with the fault of the lowest thread.
  std::map<int, Faults> faultsOf(FaultKind kind) const;
  std::vector<int> sitesReaching(int index, std::initializer_list<ptx::SiteKind> kinds) const;

  // How threads map to the elements of a buffer that they write; null if no simple rule fits.
  const Layout* layoutOf(int index) const;
  // The largest buffer with a layout; -1 if there is none.
  int mainOutput() const;

  // A finding with its place filled in: the array, and the lines of these sites, the first one first.
  Finding finding(FindingKind kind, int index, const std::vector<int>& sites) const;
  Finding finding(FindingKind kind, const Faults& faults) const;

 private:
  mutable std::map<int, std::optional<Layout>> layouts_;
};

// Adds a sentence to the explanation.
void explain(Finding& finding, const std::string& sentence);
// The same, for the sentence that names the cause. Returns true, to end a chain of guesses.
bool blame(Finding& finding, Cause cause, const std::string& sentence);
// Makes it a note, since its buffer's size is only our guess.
void noteGuessedSize(Finding& finding);

uint64_t totalCount(const Faults& faults);
inline const char* verb(uint64_t count, const char* one, const char* many) { return count == 1 ? one : many; }

}  // namespace gridlens::analysis

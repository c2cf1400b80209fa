#include "pipeline/fixes.hpp"

#include <algorithm>

#include "analysis/words.hpp"
#include "pipeline/coverage.hpp"
#include "pipeline/proposals.hpp"

namespace gridlens::pipeline {
namespace {

// A note that rests on a guessed size is as much worth mending as the error that it would otherwise be.
bool needsMending(const Finding& finding) {
  return finding.severity != Severity::Note || finding.kind == FindingKind::OutOfBounds ||
         finding.kind == FindingKind::Unwritten;
}

bool isMended(const Run& run, const Report& report) {
  return run.setup->brokenConstraints.empty() && std::ranges::none_of(report.findings, needsMending);
}

// The mended finding is gone, and what remains is of kinds that were there before.
bool isProgress(const Finding& mended, const Report& before, const Report& after) {
  return std::ranges::none_of(after.findings, [&](const Finding& finding) {
    const bool remains = finding.kind == mended.kind && finding.cause == mended.cause && finding.array == mended.array;
    return needsMending(finding) && (remains || std::ranges::count(before.findings, finding.kind, &Finding::kind) == 0);
  });
}

int firstDifferentLine(std::string_view one, std::string_view other) {
  return static_cast<int>(std::count(one.begin(), std::ranges::mismatch(one, other).in1, '\n')) + 1;
}

// A barrier that is switched off must stay so when lines move.
void shiftLines(std::vector<int>& lines, std::string_view before, std::string_view after) {
  const int first = firstDifferentLine(before, after);
  const auto added = static_cast<int>(std::ranges::count(after, '\n') - std::ranges::count(before, '\n'));
  for (int& line : lines) line += line >= first ? added : 0;
}

class Search {
 public:
  Search(Pipeline& pipeline, const Run& start, const RunOptions& options)
      : pipeline_(pipeline), start_(start), options_{.stop = options.stop} {}

  std::optional<Fix> find(const Report& report) {
    extend(start_, report, {}, kMostSteps);
    return best_;
  }

 private:
  static constexpr int kMostTrials = 16;
  static constexpr int kMostSteps = 3;

  bool finished() const { return settled_ || trials_ >= kMostTrials; }

  void extend(const Run& run, const Report& report, const Fix& sofar, int steps) {
    std::vector<Proposal> tried;
    for (const Finding& finding : report.findings) {
      if (!needsMending(finding)) continue;
      for (const auto propose : {proposeSettings, proposeEdits})
        for (Proposal& proposal : propose(run, finding)) {
          const auto isSame = [&](const Proposal& other) {
            return other.text == proposal.text && other.settings == proposal.settings;
          };
          if (finished() || std::ranges::any_of(tried, isSame)) continue;
          attempt(run, report, finding, proposal, sofar, steps);
          tried.push_back(std::move(proposal));
        }
    }
  }

  void attempt(const Run& run, const Report& report, const Finding& finding, const Proposal& proposal, Fix fix,
               int steps) {
    ++trials_;
    try {
      const Run changed = apply(run, proposal, fix);
      const Report after = pipeline_.diagnose(changed, options_);
      if (isMended(changed, after))
        accept(changed, std::move(fix));
      else if (steps > 1 && isProgress(finding, report, after))
        extend(changed, after, fix, steps - 1);
    } catch (const Error&) {
      return;  // It does not compile, or passes a limit: no fix.
    }
  }

  Run apply(const Run& run, const Proposal& proposal, Fix& fix) {
    fix.settings = proposal.settings;
    if (!proposal.text.empty()) {
      fix.file = source::kernelFileFromText(proposal.text, run.setup->file->path);
      fix.line = firstDifferentLine(start_.setup->file->text, proposal.text);
      shiftLines(fix.settings.skippedBarrierLines, run.setup->file->text, proposal.text);
    }
    Run changed = pipeline_.trace(fix.file ? fix.file : run.setup->file, fix.settings, options_);
    std::string title = proposal.title;
    if (!fix.title.empty()) title[0] = static_cast<char>(std::tolower(title[0]));
    fix.title += (fix.title.empty() ? "" : ", then ") + title;
    fix.code += (fix.code.empty() ? "" : "\n") +
                (proposal.code.empty() ? analysis::launchText(changed.launch()) : proposal.code);
    return changed;
  }

  void accept(const Run& run, Fix fix) {
    if (!best_) best_ = fix;
    const auto trial = tryRaggedSize(pipeline_, run, options_);
    // The trial fits the grid, which says nothing for a fix that sets one.
    const bool setsGrid = fix.settings.grid && fix.settings.grid != start_.settings.grid;
    fix.holdsAtOtherSizes = trial && !setsGrid && isMended(trial->run, trial->report);
    settled_ = fix.holdsAtOtherSizes || !trial;
    if (fix.holdsAtOtherSizes) best_ = std::move(fix);
  }

  Pipeline& pipeline_;
  const Run& start_;
  RunOptions options_;
  std::optional<Fix> best_;
  bool settled_ = false;
  int trials_ = 0;
};

}  // namespace

std::optional<Fix> findFix(Pipeline& pipeline, const Run& run, const Report& report, const RunOptions& options) {
  return Search(pipeline, run, options).find(report);
}

}  // namespace gridlens::pipeline

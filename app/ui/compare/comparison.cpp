#include "ui/compare/comparison.hpp"

#include <algorithm>
#include <cmath>

#include "ui/compare/carry.hpp"
#include "ui/compare/meter.hpp"
#include "ui/program/program_runner.hpp"
#include "ui/state/files.hpp"
#include "ui/state/frozen.hpp"

namespace gridlens::ui {
namespace {

constexpr Side kSides[] = {Side::Main, Side::Other};

size_t indexOf(Side side) { return static_cast<size_t>(side); }

const pipeline::Run* runOf(const Subject& subject) {
  const auto& run = subject.workspace.results().run;
  return run ? &*run : nullptr;
}

bool areOfOneKernel(const Document& one, const Document& other) {
  const std::string ours = thawed(one.path()), theirs = thawed(other.path());
  return folderOf(ours) == folderOf(theirs) && fileName(ours) == fileName(theirs);
}

// The same kind of access to the array of the same name. Of several, the one on the nearest line.
std::optional<AccessKey> counterpartOf(const AccessKey& ours, const Subject& from, const Subject& to) {
  const ReplayPtr ourReplay = from.player.replay(), theirReplay = to.player.replay();
  const auto* all = to.inspector.accesses();
  if (!ourReplay || !theirReplay || all == nullptr) return std::nullopt;
  std::optional<AccessKey> nearest;
  for (const analysis::AccessSummary& summary : *all) {
    const AccessKey key = keyOf(summary.worst);
    if (key.op != ours.op || theirReplay->arrays[key.array].name != ourReplay->arrays[ours.array].name) continue;
    if (!nearest || std::abs(key.line - ours.line) < std::abs(nearest->line - ours.line)) nearest = key;
  }
  return nearest;
}

}  // namespace

Comparison::Comparison(Subject& main, pipeline::EngineChoice engine, Drafts drafts, std::function<void()> wake)
    : main_(main),
      engine_(engine),
      drafts_(std::move(drafts)),
      wake_(std::move(wake)),
      meter_(std::make_unique<Meter>(wake_)) {}

Comparison::~Comparison() = default;

void Comparison::open(Document other, Arrangement sides) {
  if (other_)
    other_->workspace.open(std::move(other));
  else
    other_ = std::make_unique<Subject>(std::move(other), engine_, drafts_, wake_);
  Workspace& theirs = other_->workspace;
  theirs.isSecondSide = true;
  if (areOfOneKernel(theirs.document, main_.workspace.document)) theirs.withdrawOffer();  // It is the main side's.
  open_ = true;
  takesOver_ = awaitsDefaults_ = viewsMet_ = false;
  document_ = main_.workspace.documentsOpened;
  arrangement = sides;
  meter_->forget();
  for (const Side side : kSides) settings_[indexOf(side)] = subject(side).workspace.document.settings();
  wake_();
}

void Comparison::openAlike(Document other) {
  open(std::move(other), {.together = true});
  takesOver_ = true;
}

void Comparison::pin() {
  open(main_.workspace.frozenCopy(), {.left = Side::Other});
  if (const ProgramRunner* program = main_.workspace.program())
    other_->workspace.setProgramArguments(program->arguments, program->otherSources);
}

void Comparison::close() {
  if (open_) other_->workspace.open(Document::ofText(""));
  open_ = false;
  main_.inspector.suggested.reset();
  arrangement = {};
  meter_->forget();
}

// Going back to a pinned copy is a change like any other, which undo takes back.
void Comparison::keep(Side side) {
  if (side == Side::Other && isOpen()) {
    Workspace &ours = main_.workspace, &theirs = other_->workspace;
    if (areOfOneKernel(theirs.document, ours.document)) {
      source::Settings settings = thawed(theirs.document.settings());
      settings.includeFolders = ours.document.settings().includeFolders;
      ours.leaveDraft();
      ours.document.setWork(theirs.document.text(), std::move(settings), theirs.document.history.now().row);
    } else {
      ours.open(theirs.document);
      ours.view = theirs.view;
    }
    theirs.document = Document::ofText("");  // Its edits live on, and need no draft here.
  }
  close();
}

void Comparison::receive() {
  if (open_ && !isOpen()) main_.workspace.attempt([&] { close(); });
  if (!other_) return;
  other_->workspace.receive();
  if (isOpen()) {
    takeOverShared();
    linkViews();
  }
  other_->player.update(isOpen() && other_->inspector.wantsReplay());
  other_->inspector.update();
  if (!isOpen()) return;
  subject(opposite(edited())).player.keepPaceWith(subject(edited()).player);
  linkAccesses();
  meter_->update(main_, *other_);
}

std::optional<double> Comparison::react(bool fetchPlanes) {
  if (!isOpen()) return std::nullopt;
  linkSettings();
  linkViews();
  return other_->workspace.react(fetchPlanes);
}

bool Comparison::busy() const {
  return isOpen() && (takesOver_ || !other_->workspace.upToDate() || other_->workspace.activity() ||
                      other_->player.activity() || other_->inspector.busy() || meter_->busy());
}

void Comparison::takeOverShared() {
  Workspace& theirs = other_->workspace;
  if (theirs.results().problem || theirs.program() != nullptr) takesOver_ = false;
  if (!takesOver_ || !theirs.results().setup) return;
  takesOver_ = false;
  if (runOf(main_) == nullptr) return;
  Work work = theirs.document.history.now();
  work.settings = withShared(work.settings, *theirs.results().setup, *runOf(main_));
  settings_[indexOf(Side::Other)] = work.settings;
  theirs.document.history = History(std::move(work));
}

void Comparison::linkSettings() {
  Workspace &ours = subject(edited()).workspace, &theirs = subject(opposite(edited())).workspace;
  const source::Settings &before = settings_[indexOf(edited())], &now = ours.document.settings();
  const auto& setup = theirs.results().setup;
  if (!arrangement.together || !setup) {
    awaitsDefaults_ = false;
  } else if (before != now) {
    theirs.document.change([&](source::Settings& into) { repeatChange(before, now, *setup, into); }, "together");
    awaitsDefaults_ = true;
  } else if (awaitsDefaults_ && runOf(subject(edited())) != nullptr && ours.results().run->settings == now) {
    theirs.document.change([&](source::Settings& into) { into = withSameDefaults(into, *setup, *ours.results().run); },
                           "together");
    awaitsDefaults_ = false;
  }
  for (const Side side : kSides) settings_[indexOf(side)] = subject(side).workspace.document.settings();
}

void Comparison::linkViews() {
  if (!viewsMet_) {
    other_->workspace.view = views_[0] = views_[1] = {};
    viewsMet_ = runOf(main_) != nullptr && runOf(*other_) != nullptr;
  }
  for (const Side side : {edited(), opposite(edited())}) {
    Subject &from = subject(side), &to = subject(opposite(side));
    render::View& before = views_[indexOf(side)];
    for (render::View* theirs : {&to.workspace.view, &views_[indexOf(opposite(side))]})
      repeatChange(before, from.workspace.view, runOf(from), runOf(to), *theirs);
    before = from.workspace.view;
  }
}

// The access that was last chosen on either side, or else the most wasteful of both.
void Comparison::linkAccesses() {
  for (const Side side : kSides) {
    const std::optional<AccessKey> access = subject(side).inspector.access;
    if (std::exchange(chosen_[indexOf(side)], access) != access && access)
      subject(opposite(side)).inspector.access.reset();
  }
  double most = 0;
  for (const Side side : kSides)
    if (const auto* all = subject(side).inspector.accesses())
      for (const analysis::AccessSummary& summary : *all) {
        const AccessKey key = keyOf(summary.worst);
        const bool isChosen = subject(side).inspector.access == key;
        const double waste = isChosen ? HUGE_VAL : summary.worst.cost / std::max<double>(summary.worst.least, 1);
        if (waste <= most) continue;
        most = waste;
        subject(side).inspector.suggested = key;
        subject(opposite(side)).inspector.suggested = counterpartOf(key, subject(side), subject(opposite(side)));
      }
}

void Comparison::keepCamerasApart(Side side, const render::View& beforeDrawing) {
  auto& linked = views_[indexOf(side)].cameras;
  if (linked == beforeDrawing.cameras) linked = subject(side).workspace.view.cameras;
}

}  // namespace gridlens::ui

#include "ui/state/workspace.hpp"

#include "scene/scene.hpp"
#include "ui/program/program_runner.hpp"
#include "ui/state/files.hpp"
#include "ui/state/frozen.hpp"

namespace gridlens::ui {
namespace {

using namespace std::chrono_literals;

constexpr auto kTypingPause = 300ms;
constexpr auto kDraftInterval = 300ms;
// A run this young may finish, so that a drag shows pictures rather than cancelling every one.
constexpr double kGraceSeconds = 0.08;
constexpr double kBusyFrameSeconds = 0.1;

// What carries over to another kernel.
render::View lookOf(const render::View& view) {
  return {.colorMode = view.colorMode,
          .cellText = view.cellText,
          .showThreads = view.showThreads,
          .showLegend = view.showLegend,
          .hidden = view.hidden};
}

// The draft's text with the launch and the page that it had, if its place can be read.
void restore(const Draft& draft, Document& document) try {
  const scene::Side side = scene::sceneOfNote(draft.place).first;
  document.history.set({draft.text, side.settings, side.origin.row, document.lesson() ? side.page : 0});
  document.noteEditsAreOf(side.lesson);
} catch (const Error&) {
  document.setText(draft.text);
}

}  // namespace

Workspace::Workspace(Document first, pipeline::EngineChoice engine, Drafts drafts, const std::function<void()>& wake)
    : document(std::move(first)),
      drafts_(std::move(drafts)),
      watch_(wake),
      draftWatch_(wake),
      runner_(engine, wake),
      program_(std::make_unique<ProgramRunner>(engine, wake)) {
  welcome();
}

Workspace::~Workspace() = default;

ProgramRunner* Workspace::program() const { return program_->isProgram() ? program_.get() : nullptr; }

bool Workspace::readsAsKernels() const { return program_->readAsKernels || document.parcel.asKernels; }

void Workspace::setProgramArguments(std::vector<std::string> arguments, std::vector<std::string> otherSources) {
  program_->arguments = std::move(arguments);
  program_->otherSources = std::move(otherSources);
}

void Workspace::startNamed(std::vector<std::string> arguments, std::vector<std::string> otherSources, bool asKernels) {
  for (std::string& path : otherSources) path = fullPath(path);
  setProgramArguments(std::move(arguments), std::move(otherSources));
  program_->readAsKernels = asKernels;
  program_->follow(document);
  if (program_->isProgram() && document.kind() == Document::Kind::File) program_->run(document);
}

// Another launch has other buffers and threads, so nothing of the last one's picture may stay.
void Workspace::followProgram() {
  program_->follow(document);
  const auto launch = program_->shown() ? program_->shown()->row.launch : nullptr;
  const bool wasKernel = program() != nullptr && launched_ && !launched_->captured;
  const auto before = std::exchange(captured_, launch);
  if (before == launch && !wasKernel) return;
  if (before || wasKernel) view = lookOf(view);
  launched_.reset();
  runner_.forget();
}

void Workspace::welcome() {
  if (!draft_.unsaved) drafts_.discard(draft_.id);
  draft_ = {.id = uniqueName(), .unsaved = false};
  place_.clear();
  offered_.reset();
  notice.reset();
  ++documentsOpened;
  watchFiles();
  const bool isCopy = document.kind() == Document::Kind::Copy && !source::isBundled(document.path());
  if (document.kind() == Document::Kind::Pasted || isCopy) return;
  for (const Draft& draft : drafts_.all())
    if (!offered_ && draft.origin == document.path() && draft.text != document.text()) offered_ = draft;
}

void Workspace::receive() {
  runner_.deliver();
  followProgram();
  if (!watch_.takeChange()) return;
  document.reload();
  launched_.reset();  // An included file may be what changed.
}

std::optional<double> Workspace::react(bool fetchPlanes) {
  followProgram();
  if (notice && noticed_ != document.history.now()) notice.reset();
  if (draftIsBehind() && Clock::now() - drafted_ > kDraftInterval) attempt([&] { keepDraft(); });
  const bool waiting = relaunch(fetchPlanes);
  const auto& cell = view.selection.cell;
  runner_.inspect(cell ? std::optional(Question{cell->array, cell->element, view.focus}) : std::nullopt);
  watchFiles();
  if (waiting) return kGraceSeconds / 2;
  if (program_->state().busy()) return kBusyFrameSeconds;
  if (activity() || (draftIsBehind() && !notice)) return kBusyFrameSeconds;
  return std::nullopt;
}

Request Workspace::request() const {
  Request wanted{document.path(), document.history.now(), view.colorMode == render::ColorMode::Reads,
                 program_->shown()};
  if (wanted.captured) wanted.work = {program_->state().text, document.settings()};  // Edits wait for Run.
  return wanted;
}

// True if a change still waits for its launch.
bool Workspace::relaunch(bool fetchPlanes) {
  Request wanted = request();
  if (!results().engine || launched_ == wanted || (program() != nullptr && !wanted.captured)) return false;
  const auto busy = activity();
  if (Clock::now() - typed_ < kTypingPause || (busy && busy->job == Job::Trace && busy->seconds < kGraceSeconds))
    return true;
  runner_.launch(wanted, fetchPlanes);
  launched_ = std::move(wanted);
  return false;
}

bool Workspace::upToDate() const {
  const auto busy = activity();
  return !program_->state().busy() && launched_ == request() && (!busy || busy->job > Job::Findings) &&
         results().reportIsOfRun && !results().problem;
}

void Workspace::watchFiles() {
  std::vector<std::string> paths = results().setup ? results().setup->dependencies : std::vector<std::string>{};
  if (document.kind() == Document::Kind::File) paths.push_back(document.path());
  if (results().problem)
    for (const source::Diagnostic& diagnostic : results().problem->diagnostics) paths.push_back(diagnostic.file);
  watch_.watch(paths);
  draftWatch_.watch(draft_.unsaved ? std::vector{drafts_.pathOf(draft_.id)} : std::vector<std::string>{});
}

void Workspace::open(Document next) {
  absorbDrafts();
  document = std::move(next);
  program_->forget();
  captured_.reset();
  view = lookOf(view);
  launched_.reset();
  runner_.forget();
  welcome();
}

Document Workspace::frozenCopy() const {
  std::string path = document.path();
  Work work = document.history.now();
  if (program_->shown()) work.row = work.row.value_or(program_->shown()->index);
  if (const auto& setup = results().setup; setup && program() == nullptr) {
    if (!setup->dependencies.empty()) drafts_.makeFolder();
    freeze(path, work.settings, *setup, drafts_.folder());
  }
  return Document::ofCopy(path, work, {document.parcel.files, program_->capture(), readsAsKernels()});
}

void Workspace::openTextOf(const Draft& draft) {
  // The text of a scene stays confined to it.
  Document base = source::isBundled(draft.origin) ? Document::ofText("", draft.origin) : Document::ofText("");
  for (const source::KernelFilePtr& lesson : source::lessons())
    if (lesson->path == draft.origin) base = Document::ofLesson(*lesson);
  if (isFile(draft.origin) && fileName(draft.origin) != draft.origin) base = Document::ofFile(draft.origin);
  open(std::move(base));
  offered_ = draft;
  restoreOffered();
  if (source::isBundled(draft.origin))
    attempt([&] { document.parcel.files = scene::readSideHolding(draft.origin).files; });
}

// Another window may have taken the draft over, and this one's edits need a copy all the same.
bool Workspace::draftIsBehind() const {
  if (hasUnsavedText() != draft_.unsaved || place_ != draft_.place) return true;
  return hasUnsavedText() && (draft_.text != document.text() || !drafts_.has(draft_.id));
}

void Workspace::keepDraft() {
  drafted_ = Clock::now();
  const Draft draft{draft_.id, document.path(), document.text(), "", hasUnsavedText(), place_, isSecondSide};
  try {
    if (draft.unsaved || (!draft.place.empty() && !isSecondSide))
      drafts_.keep(draft);
    else
      drafts_.discard(draft.id);
  } catch (const Error&) {
    if (draft.unsaved) throw;  // A place alone is not worth a message.
  }
  draft_ = draft;
}

void Workspace::absorbDrafts() {
  keepDraft();
  if (offered_ && offered_->text == draft_.text) offered_.reset();
  if (!draft_.unsaved) return;
  for (const Draft& draft : otherDrafts())
    if (draft.origin == draft_.origin && draft.text == draft_.text) drafts_.discard(draft.id);
}

std::vector<Draft> Workspace::otherDrafts() const {
  std::vector<Draft> drafts = drafts_.all();
  std::erase_if(drafts, [&](const Draft& draft) { return draft.id == draft_.id; });
  return drafts;
}

void Workspace::leaveDraft() {
  absorbDrafts();
  if (draft_.unsaved) draft_ = {.id = uniqueName(), .unsaved = false};
}

void Workspace::restoreOffered() {
  const Draft draft = *offered_;
  leaveDraft();
  restore(draft, document);
  keepDraft();
  drafts_.discard(draft.id);
  offered_.reset();
}

void Workspace::discardOffered() { drafts_.discard(std::exchange(offered_, std::nullopt)->id); }

void Workspace::type(std::string text) {
  requireKernelSize("the text", text.size());
  if (Clock::now() - typed_ > 3 * kTypingPause) document.history.endGesture();
  document.setText(std::move(text), kTyping);
  typed_ = Clock::now();
}

void Workspace::applyFix() {
  const pipeline::Fix& fix = *results().fix;
  document.setWork(fix.file ? fix.file->text : document.text(), fix.settings);
}

void Workspace::tryRaggedSize() {
  runner_.tryRaggedSize([this](const std::string& description, const std::optional<source::Settings>& settings) {
    if (launched_ != request()) return;
    if (settings) document.setWork(document.text(), *settings);
    tell(settings ? fmt::format("Now with {}. Undo goes back.", description)
                  : "This kernel has no size that gridlens can change. Set one under Buffers.");
  });
}

void Workspace::tell(std::string text, bool isError) {
  notice = Notice{std::move(text), isError};
  noticed_ = document.history.now();
}

void Workspace::attempt(const std::function<void()>& step) {
  try {
    step();
  } catch (const Error& error) {
    tell(error.what(), true);
  }
}

}  // namespace gridlens::ui

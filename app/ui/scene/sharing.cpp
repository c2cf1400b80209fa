#include "ui/scene/sharing.hpp"

#include "ui/course/guide.hpp"
#include "ui/panels/file_chooser.hpp"
#include "ui/program/program_runner.hpp"
#include "ui/scene/figures.hpp"
#include "ui/scene/reopening.hpp"
#include "ui/scene/snapshot.hpp"
#include "ui/shell/upload.hpp"
#include "ui/state/files.hpp"
#include "ui/window.hpp"

namespace gridlens::ui {

struct Sharing::State {
  State(Context& main, Upload& upload, const std::function<void()>& wake)
      : context(main), figures(upload.hook()), opener(wake), saver(wake) {}

  scene::Scene snapshot(Purpose purpose) const;
  void show(const scene::Scene& scene);
  void reopen(const Draft& draft, bool keepsTheme);
  Worker::Failed tellFailure() const {
    return [this](const std::exception_ptr& thrown) { context.workspace.tell(problemOf(thrown).message, true); };
  }

  Context& context;
  Figures figures;
  std::optional<Arrival> arrival;
  Reopening* reopening = nullptr;
  scene::Scene place;  // As the workspace last got it.
  uint64_t documentOfPlace = 0;
  Work workOfPlace;
  Worker opener, saver;
};

scene::Scene Sharing::State::snapshot(Purpose purpose) const {
  scene::Scene scene = snapshotOf(context.comparison, purpose);
  scene.first.attempt = context.guide.attempt();
  return scene;
}

void Sharing::State::show(const scene::Scene& scene) {
  arrival.emplace(context.comparison, scene);
  context.guide.resume(context, scene.first.attempt, scene.first.selection.thread);
}

// Should the place be damaged, the unsaved text still is not.
void Sharing::State::reopen(const Draft& draft, bool keepsTheme) {
  Workspace& workspace = context.workspace;
  arrival.reset();
  try {
    scene::Scene left = scene::sceneOfNote(draft.place);
    left.first.text = draft.text;
    if (!keepsTheme) context.look.dark = left.dark.value_or(true);
    show(left);
    workspace.setPlace(draft.place);
    workspace.absorbDrafts();
    if (Subject* other = context.comparison.other()) {
      other->workspace.absorbDrafts();
      if (const auto& offer = workspace.offeredDraft(); offer && offer->text == other->workspace.document.text())
        workspace.withdrawOffer();
    }
  } catch (const Error& error) {
    if (!arrival && draft.unsaved) workspace.openTextOf(draft);
    workspace.tell(fmt::format("where you left off could not be restored in full: {}", error.what()), true);
  }
}

Sharing::Sharing(Upload& upload, std::function<void()> wake) : upload_(upload), wake_(std::move(wake)) {}

Sharing::~Sharing() = default;

void Sharing::start(Context& context, const WindowOptions& options) {
  state_ = std::make_unique<State>(context, upload_, wake_);
  Workspace& workspace = context.workspace;
  state_->reopening = options.reopening;
  workspace.view = options.view;
  if (options.scene)
    state_->show(*options.scene);
  else if (options.reopening == nullptr)
    workspace.startNamed(options.programArguments, options.otherSources, options.asKernels);
  else if (const auto& draft = options.reopening->draft())
    workspace.attempt([&] { state_->reopen(*draft, options.themeIsGiven); });
  else if (options.reopening->lastStartFailed())
    workspace.tell("the last start did not finish, so this one begins afresh. Any unsaved edits are in the File menu");
}

void Sharing::update() {
  State& state = *state_;
  state.opener.deliver();
  state.saver.deliver();
  if (state.arrival && !state.arrival->update(state.context.canvas.animating())) state.arrival.reset();
  if (!state.arrival && state.reopening != nullptr) std::exchange(state.reopening, nullptr)->succeeded();
  // What moves is noted once it rests, since that takes a good part of a frame.
  const bool moves = state.context.player.moving() || state.context.canvas.animating() || ImGui::IsAnyMouseDown();
  if (!moves || state.workOfPlace != state.context.document().history.now()) keepPlace();
  state.figures.work(state.context);
}

void Sharing::draw() { state_->figures.draw(state_->context); }

bool Sharing::busy() const { return state_->figures.busy() || (state_->arrival && state_->arrival->wantsFrames()); }

void Sharing::keepPlace() {
  State& state = *state_;
  Workspace& workspace = state.context.workspace;
  if (state.arrival && state.reopening != nullptr) return;
  state.workOfPlace = workspace.document.history.now();
  scene::Scene place = state.snapshot(Purpose::Draft);
  place.first.text.clear();  // The draft has it.
  place.dark = state.context.look.dark;
  if (std::exchange(state.documentOfPlace, workspace.documentsOpened) == workspace.documentsOpened &&
      place == state.place)
    return;
  workspace.setPlace(scene::noteOf(place));
  if (place.second) {
    scene::Scene alone{*place.second};
    alone.first.text.clear();
    state.context.comparison.other()->workspace.setPlace(scene::noteOf(alone));
  }
  state.place = std::move(place);
}

void Sharing::openDraft(const Draft& draft) {
  Context& context = state_->context;
  context.comparison.close();  // First, since the draft may be that side's.
  if (draft.place.empty())
    context.workspace.openTextOf(draft);
  else
    state_->reopen(draft, true);
}

void Sharing::chooseFile() {
  state_->context.chooser.ask({.title = "Open a kernel, a program or a scene",
                               .extension = ".cu",
                               .chosen = [this](const std::string& path) { open(path); },
                               .otherExtension = ".gridlens"});
}

void Sharing::open(const std::string& path) {
  State& state = *state_;
  Workspace& workspace = state.context.workspace;
  state.opener.cancel(Job::Start);
  if (!scene::isSceneName(path)) return workspace.open(Document::ofFile(path));
  workspace.tell(fmt::format("opening {}…", fileName(path)));
  const auto read = [&state, full = fullPath(path), document = workspace.documentsOpened](const RunOptions&,
                                                                                          const Worker::Send& send) {
    scene::Scene opened = scene::readScene(full);
    scene::applyPins(opened);
    send([&state, document, opened] {
      if (state.context.workspace.documentsOpened != document) return;
      state.context.workspace.attempt([&] { state.show(opened); });
    });
  };
  state.opener.post(Job::Start, read, state.tellFailure());
}

void Sharing::saveScene() {
  State& state = *state_;
  if (state.saver.activity()) fail("the last scene is still being saved");
  const std::string& path = state.context.document().path();
  const auto save = [&state, shown = state.snapshot(Purpose::File)](const std::string& name) {
    if (!scene::isSceneName(name)) fail("the name of a scene must end in .gridlens");
    state.context.workspace.tell(fmt::format("saving {}…", fileName(name)));
    const auto write = [&state, shown, name](const RunOptions&, const Worker::Send& send) {
      scene::writeScene(shown, name);
      send([&state, name] { state.context.workspace.tell("saved " + name); });
    };
    state.saver.post(Job::Start, write, state.tellFailure());
  };
  state.context.chooser.ask({.title = "Save the scene: source, launch, inputs and view in one file",
                             .extension = ".gridlens",
                             .newName = stemOf(path) + ".gridlens",
                             .chosen = save});
}

void Sharing::exportFigure() { state_->figures.ask(state_->context); }

}  // namespace gridlens::ui

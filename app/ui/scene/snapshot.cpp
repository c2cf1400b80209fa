#include "ui/scene/snapshot.hpp"

#include <algorithm>
#include <array>

#include "scene/moment.hpp"
#include "ui/program/program_runner.hpp"

namespace gridlens::ui {
namespace {

constexpr std::array kKindNames{"lesson", "file", "pasted", "copy"};
constexpr std::array kPageNames{"selection", "memory", "arguments"};

scene::Moment momentOf(const Player& player) {
  const render::Playback playback = player.playback();
  scene::Moment moment{player.where(), 0, playback.gridShare.value_or(0), playback.columns};
  moment.at.playing = false;
  if (player.position() && scene::playbackOf(moment, playback.replay).position == playback.position)
    moment.progress = playback.progress;
  return moment;
}

scene::Origin originOf(const Workspace& workspace) {
  const Document& document = workspace.document;
  scene::Origin origin{.kind = kKindNames.at(static_cast<size_t>(document.kind())),
                       .saved = document.unsaved() ? document.lastRead() : document.text(),
                       .hadCapture = document.parcel.capture != nullptr};
  if (const ProgramRunner* program = workspace.program()) {
    origin.arguments = program->arguments;
    origin.otherSources = program->otherSources;
    origin.row = document.history.now().row;
    if (!origin.row && program->shown() && altersLaunch(document.settings())) origin.row = program->shown()->index;
  }
  return origin;
}

scene::Side sideOf(const Subject& subject, Purpose purpose) {
  const Workspace& workspace = subject.workspace;
  const Document& document = workspace.document;
  const Results& results = workspace.results();
  scene::Side side{.path = document.path(),
                   .text = document.text(),
                   .settings = document.settings(),
                   .asKernels = workspace.readsAsKernels(),
                   .lesson = document.lessonOfEdits(),
                   .page = document.history.now().page,
                   .files = document.parcel.files,
                   .moment = momentOf(subject.player)};
  scene::setView(side, workspace.view, results.run ? results.run->trace.get() : nullptr);
  if (purpose == Purpose::Draft) {
    side.origin = originOf(workspace);
  } else if (const ProgramRunner* program = workspace.program()) {
    side.capture = program->capture();
  } else if (workspace.upToDate()) {
    side.settings = results.run->settings;  // Without those for names that an edit has taken away.
    side.pins = scene::pinsOf(*results.run->setup);
  }
  return side;
}

// A draft only names the scene that its files are in.
Parcel parcelOf(const scene::Side& side, std::string& loss) {
  Parcel parcel{side.files, side.capture, side.asKernels};
  if (side.files || !source::isBundled(side.path)) return parcel;
  try {
    const scene::Side holder = scene::readSideHolding(side.path);
    parcel.files = holder.files;
    parcel.capture = side.origin.hadCapture ? holder.capture : nullptr;
  } catch (const Error& error) {
    loss = fmt::format("the text and the launch are as you left them, but the scene's other files are missing: {}",
                       error.what());
  }
  return parcel;
}

// A draft gets its lesson as that is now, and a scene the one that it holds.
source::KernelFilePtr lessonOf(const scene::Side& side) {
  if (side.lesson.empty()) return nullptr;
  const source::KernelFilePtr present = source::isBundled(side.path) ? nullptr : source::lessonAt(side.path);
  return present ? present : source::lessonFromText(side.lesson, side.path);
}

// Before its unsaved edits.
Document baseOf(const scene::Side& side, const Parcel& parcel) {
  const std::string& saved = side.origin.kind.empty() ? side.text : side.origin.saved;
  const source::KernelFilePtr lesson = lessonOf(side);
  if (!lesson) return Document::ofCopy(side.path, {saved, side.settings, side.origin.row}, parcel);
  Document document = Document::ofLesson(*lesson, side.settings);
  if (lesson->original != side.lesson) return document;
  document.addTextOfStep(saved);
  document.history = History(Work{saved, side.settings, {}, side.page});
  return document;
}

bool hasComeToRest(const Subject& subject) {
  const Workspace& workspace = subject.workspace;
  if (workspace.results().problem || (workspace.program() != nullptr && !workspace.program()->shown())) return true;
  const Player& player = subject.player;
  return workspace.upToDate() &&
         (player.showing() != Showing::Block || !player.canPlay() || player.position() || !player.problem().empty());
}

}  // namespace

scene::Scene snapshotOf(const Comparison& comparison, Purpose purpose) {
  scene::Scene scene{sideOf(comparison.main(), purpose)};
  scene.inspectorPage = kPageNames.at(static_cast<size_t>(comparison.main().inspector.page));
  if (comparison.other() == nullptr) return scene;
  scene.second = sideOf(*comparison.other(), purpose);
  scene.secondIsLeft = comparison.arrangement.left == Side::Other;
  scene.secondIsEdited = comparison.arrangement.edited == Side::Other;
  scene.together = comparison.arrangement.together;
  scene.comparedThreads = comparison.arrangement.showsThreads;
  return scene;
}

Document documentOf(const scene::Side& side, std::string& loss) {
  const Parcel parcel = parcelOf(side, loss);
  const scene::Origin& origin = side.origin;
  Document document = origin.kind == "file"
                          ? Document::ofFileAsLeft(side.path, origin.saved, {side.text, side.settings, origin.row})
                      : origin.kind == "pasted" ? Document::ofText(side.text, side.path, side.settings)
                                                : baseOf(side, parcel);
  document.parcel = parcel;
  if (document.kind() != Document::Kind::File && !origin.kind.empty() && (side.text != origin.saved || origin.row))
    document.history.set({side.text, side.settings, origin.row, document.lesson() ? side.page : 0});
  document.noteEditsAreOf(side.lesson);
  return document;
}

Arrival::Arrival(Comparison& comparison, scene::Scene scene) : comparison_(comparison), scene_(std::move(scene)) {
  const auto sideIf = [](bool isSecond) { return isSecond ? Side::Other : Side::Main; };
  Workspace& main = comparison.main().workspace;
  std::string loss;
  main.open(documentOf(scene_.first, loss));
  if (scene_.second)
    comparison.open(documentOf(*scene_.second, loss), {sideIf(scene_.secondIsLeft), sideIf(scene_.secondIsEdited),
                                                       scene_.together, scene_.comparedThreads});
  if (!loss.empty()) main.tell(loss, true);
  for (const auto& [subject, side] : sides()) {
    subject->workspace.setProgramArguments(side->origin.arguments, side->origin.otherSources);
    subject->workspace.view = side->view;
    subject->player.goTo(side->moment.at);
    for (const auto& [array, columns] : side->moment.columns) subject->player.reshape(array, columns);
  }
  document_ = main.documentsOpened;
  work_ = main.document.history.now();
}

std::vector<std::pair<Subject*, const scene::Side*>> Arrival::sides() const {
  std::vector sides{std::pair(&comparison_.main(), &scene_.first)};
  if (scene_.second && comparison_.other() != nullptr) sides.emplace_back(comparison_.other(), &*scene_.second);
  return sides;
}

void Arrival::place() const {
  for (const auto& [subject, side] : sides()) {
    const auto& run = subject->workspace.results().run;
    if (!run) continue;
    // All of it again, since a lesson's opening and a comparison begin with views of their own.
    subject->workspace.view = scene::viewOf(*side, run->launch(), *run->trace);
    Player& player = subject->player;
    if (side->moment.at.showing == Showing::Result) player.show(Showing::Result);
    if (player.showing() == side->moment.at.showing && player.animates() && !player.playing())
      player.seek(scene::playbackOf(side->moment, player.replay()));
    if (const auto* page = std::ranges::find(kPageNames, scene_.inspectorPage); page != kPageNames.end())
      subject->inspector.page = static_cast<Page>(page - kPageNames.begin());
  }
}

// A canvas that starts to follow a block aims the cameras itself, so the saved ones come after that.
bool Arrival::update(bool canvasMoves) {
  constexpr int kFramesToAim = 3;
  const Workspace& main = comparison_.main().workspace;
  if (main.documentsOpened != document_ || main.document.history.now() != work_) return false;
  if (framesAtRest_ == 0 && !std::ranges::all_of(sides(), [](const auto& side) { return hasComeToRest(*side.first); }))
    return true;
  if (++framesAtRest_ == 1) place();
  if (!comparison_.main().player.position()) return false;
  if (framesAtRest_ <= kFramesToAim || canvasMoves) return true;
  for (const auto& [subject, side] : sides())
    for (const auto& [name, camera] : side->view.cameras) subject->workspace.view.cameras[name] = camera;
  return false;
}

}  // namespace gridlens::ui

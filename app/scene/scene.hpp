#pragma once

// All that decides what the window shows, as a plain value. docs/scenes.md describes its file.

#include <stop_token>

#include "render/position.hpp"
#include "render/view.hpp"
#include "scene/capture.hpp"
#include "scene/pins.hpp"
#include "source/bundle.hpp"

namespace gridlens::scene {

// What only this machine can make use of. It goes into drafts, never into a scene's file.
struct Origin {
  std::string kind;   // Of the document.
  std::string saved;  // The file's text as last read, by which a later change to it is noticed.
  bool hadCapture = false;
  std::vector<std::string> arguments, otherSources;  // Of a program.
  std::optional<uint32_t> row;                       // Which of its launches the settings are for.
  bool operator==(const Origin&) const = default;
};

// render::Target with a name for its array, since the order of arrays is the compiler's.
struct Selection {
  std::optional<std::string> array;
  int64_t element = 0;
  std::optional<uint32_t> thread, block;
  bool operator==(const Selection&) const = default;
};

// Where the animation stands.
struct Moment {
  render::Position at;
  float progress = 0;    // Through the stretch that is in flight.
  double gridShare = 0;  // More exact than the number of blocks.
  std::map<std::string, uint32_t> columns;
  bool operator==(const Moment&) const = default;
};

// How far a student has got with a challenge, apart from the text and the launch.
struct Attempt {
  Dim3 block{0, 0, 0}, thread{0, 0, 0};  // The prediction.
  bool hinted = false;
  bool explained = false;  // It has been solved, or given up.
  bool operator==(const Attempt&) const = default;
};

// A kernel, its launch, and how it is looked at.
struct Side {
  std::string path;
  std::string text;
  source::Settings settings;
  bool asKernels = false;  // It has a main(), which is to be ignored.
  std::string lesson;      // The whole file of the lesson that it comes from, if any.
  size_t page = 0;         // Of that lesson.
  Attempt attempt;         // At that page.
  std::optional<Pins> pins;
  std::shared_ptr<const Capture> capture;
  std::shared_ptr<const source::Bundle> files;  // Keeps the paths of a scene that was read alive.
  Origin origin;

  render::View view;  // Without its selection and its marked cell.
  Selection selection, marked;
  Moment moment;
  bool operator==(const Side&) const = default;
};

struct Scene {
  Side first;
  std::optional<Side> second;  // Of a comparison.
  bool secondIsLeft = false;
  bool secondIsEdited = false;
  bool together = false;  // A change of the launch is made on both sides.
  std::string inspectorPage;
  std::optional<bool> comparedThreads;  // Whether a comparison shows the threads. Unset: where there is room.
  std::optional<bool> dark;             // Only in drafts: the receiver of a scene keeps their own theme.
  bool operator==(const Scene&) const = default;
};

std::vector<Side*> sidesOf(Scene& scene);

void setView(Side& side, render::View view, const Trace* trace);  // Without a Trace the cells are left out.
render::View viewOf(const Side& side, const Launch& launch, const Trace& trace);

bool isSceneName(std::string_view path);

// Runs nothing, and reads no other file. The paths in the result lead into the scene. Throws Error.
Scene readScene(const std::string& path);
Side readSideHolding(const std::string& bundledPath);

// Compiles each side, and makes settings of whatever this release would guess otherwise than the one that saved it.
void applyPins(Scene& scene);

// Gathers the files that the sides name, and replaces `path` at once or not at all. Throws Error or Cancelled.
void writeScene(Scene scene, const std::string& path, const std::stop_token& stop = {});

// One line of JSON that names files rather than holding them, and leaves captures out. For drafts.
std::string noteOf(Scene scene);
Scene sceneOfNote(std::string_view note);  // Throws Error.

}  // namespace gridlens::scene

#pragma once

#include "ui/state/workspace.hpp"
#include "ui/widgets.hpp"

namespace gridlens::render {
class Canvas;
}

namespace gridlens::ui {

class Clicker;
class Comparison;
class FileChooser;
class Guide;
class Inspector;
class Player;
class Sharing;

// Work that is over sooner is not announced, so that nothing flickers during a drag.
constexpr double kQuietSeconds = 0.2;

// How the window itself is set. Sizes are before scaling.
struct Look {
  bool dark = true;
  float zoom = 1;
  float leftShare = 0.17F, rightShare = 0.31F;  // Of the window's width.
  float presentedShare = 0.4F;                  // The right pane's in Present: the usual index line fits.
  float sourceShare = 0.5F;                     // Of the right pane's height.
  bool showSource = true, showLesson = true;
  bool threadsAreShown = true;  // In a comparison, by choice or because there is room.
  bool forceCopy = false;
  bool presenting = false;
  bool help = false;
  bool closing = false;
};

// What the window has once.
struct Shell {
  Look& look;
  const render::Theme& theme;
  const render::Palette& colors;
  Widgets& widgets;
  FileChooser& chooser;
  Comparison& comparison;
  Clicker& clicker;
  Sharing& sharing;
  Guide& guide;
};

// What panels and actions work with. Each side of a comparison has its own.
struct Context : Shell {
  Workspace& workspace;
  render::Canvas& canvas;
  Player& player;
  Inspector& inspector;
  Context* mainSide = nullptr;    // Null on the main side itself.
  std::optional<int> lineToShow;  // The source panel scrolls there, and clears it.

  Context& main() { return mainSide != nullptr ? *mainSide : *this; }
  Document& document() const { return workspace.document; }
  const Results& results() const { return workspace.results(); }
  render::View& view() const { return workspace.view; }
  bool isBrief() const;  // In Present or a comparison, where pictures need most of the room.
  float px(float size) const { return widgets.px(size); }
};

}  // namespace gridlens::ui

#pragma once

#include "ui/state/subject.hpp"

namespace gridlens::ui {

class Meter;

// The main side is the window's own document, and lives as long as the window.
enum class Side : uint8_t { Main, Other };

constexpr Side opposite(Side side) { return side == Side::Main ? Side::Other : Side::Main; }

struct Arrangement {
  Side left = Side::Main;
  Side edited = Side::Main;          // The controls, the source and the timeline are this side's.
  bool together = false;             // A change of its launch is made on the other side too.
  std::optional<bool> showsThreads;  // Unset: if there is room.
  bool operator==(const Arrangement&) const = default;
};

// A second launch beside the window's own. Nothing here knows of widgets, and nothing here runs host code.
class Comparison {
 public:
  Comparison(Subject& main, pipeline::EngineChoice engine, Drafts drafts, std::function<void()> wake);
  ~Comparison();

  // Takes the document with the settings that it has, in the place of any earlier one. The comparison ends when the
  // main side opens another document, so open that first. These throw Error if unsaved text cannot be kept as a draft.
  void open(Document other, Arrangement sides = {});
  void openAlike(Document other);  // With the parameters, inputs and block that it shares with the main side.
  void pin();                      // A copy of the main side stays on the left, while that is changed.
  void close();
  void keep(Side side);  // Closes the opposite one.

  // Once a frame, before and after the panels, in addition to the main side's own; see Workspace.
  void receive();
  std::optional<double> react(bool fetchPlanes);

  bool isOpen() const { return open_ && document_ == main_.workspace.documentsOpened; }
  Subject& main() const { return main_; }
  Subject* other() const { return isOpen() ? other_.get() : nullptr; }
  Subject& subject(Side side) const { return side == Side::Other && other_ ? *other_ : main_; }
  Side edited() const { return isOpen() ? arrangement.edited : Side::Main; }
  const Meter& meter() const { return *meter_; }  // The main side comes first in it.
  bool busy() const;

  // What the side's canvas just did to its cameras is not the user's doing, and is not repeated on the other side.
  void keepCamerasApart(Side side, const render::View& beforeDrawing);

  Arrangement arrangement;

 private:
  void takeOverShared();
  void linkSettings();
  void linkViews();
  void linkAccesses();

  Subject& main_;
  pipeline::EngineChoice engine_;
  Drafts drafts_;
  std::function<void()> wake_;
  std::unique_ptr<Subject> other_;  // Made when it is first needed, and then kept: ending its threads could take long.
  std::unique_ptr<Meter> meter_;
  bool open_ = false;
  bool takesOver_ = false;       // It awaits the other side's Setup, to see what is shared.
  bool awaitsDefaults_ = false;  // A change went to both sides, and may have been one back to a default.
  bool viewsMet_ = false;        // The other side has had a picture, and has taken up the main side's view.
  uint64_t document_ = 0;        // The main side's Workspace::documentsOpened.
  render::View views_[2];        // By Side, as they were last linked.
  source::Settings settings_[2];
  std::optional<AccessKey> chosen_[2];
};

}  // namespace gridlens::ui

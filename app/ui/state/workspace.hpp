#pragma once

#include "render/view.hpp"
#include "ui/state/drafts.hpp"
#include "ui/state/file_watch.hpp"
#include "ui/state/runner.hpp"

namespace gridlens::ui {

// The gesture of edits in the source view. Compiling waits for a pause in them.
constexpr std::string_view kTyping = "typing";

class ProgramRunner;

struct Notice {
  std::string text;
  bool isError = false;
};

// The open document, how it is viewed, and what came of running it. Nothing here knows of widgets.
class Workspace {
 public:
  Workspace(Document first, pipeline::EngineChoice engine, Drafts drafts, const std::function<void()>& wake);
  ~Workspace();

  // Once a frame: `receive` before the panels and `react` after them.
  // `react` returns the seconds after which it wants another frame, if it does.
  void receive();
  std::optional<double> react(bool fetchPlanes);

  const Results& results() const { return runner_.results(); }
  std::optional<Worker::Activity> activity() const { return runner_.activity(); }
  bool upToDate() const;  // The run and its report are of the document as it stands.

  // These throw Error, and then leave the document open. Unsaved text goes into a draft first.
  void open(Document next);
  void openTextOf(const Draft& draft);  // For one whose place cannot be restored.
  void keepDraft();
  void absorbDrafts();  // Discards those that hold just what this one's does.

  // It follows no file, runs no host code, and shows the same launch of a program. Throws Error.
  Document frozenCopy() const;
  // With a place, the main side's draft is kept even if all is saved. It lasts until the next document.
  void setPlace(std::string place) { place_ = std::move(place); }
  void leaveDraft();  // Before the text is replaced: unsaved edits stay behind as a draft of their own.

  ProgramRunner* program() const;  // Null unless the document is a whole program.
  bool readsAsKernels() const;
  // For the document that the command line named. If it is a program it runs, unless it is to be read as kernels.
  void startNamed(std::vector<std::string> arguments, std::vector<std::string> otherSources, bool asKernels);
  void setProgramArguments(std::vector<std::string> arguments, std::vector<std::string> otherSources);

  std::vector<Draft> otherDrafts() const;
  const std::optional<Draft>& offeredDraft() const { return offered_; }  // Of this document, from an earlier time.
  void restoreOffered();
  void discardOffered();
  void withdrawOffer() { offered_.reset(); }  // The draft stays.

  void type(std::string text);
  void applyFix();
  void tryRaggedSize();

  void tell(std::string text, bool isError = false);  // As the notice.
  // Runs `step`, and shows an Error that it throws as the notice.
  void attempt(const std::function<void()>& step);

  Document document;
  render::View view;
  std::optional<Notice> notice;  // Until the next change.
  uint64_t documentsOpened = 0;
  bool isSecondSide = false;

 private:
  using Clock = std::chrono::steady_clock;

  void welcome();
  Request request() const;
  bool relaunch(bool fetchPlanes);
  void followProgram();
  void watchFiles();
  bool hasUnsavedText() const { return document.unsaved() && !document.text().empty(); }
  bool draftIsBehind() const;

  Drafts drafts_;
  Draft draft_;  // As last written.
  std::string place_;
  std::optional<Draft> offered_;
  std::optional<Request> launched_;
  Work noticed_;  // What the notice was about.
  Clock::time_point typed_, drafted_;
  FileWatch watch_;
  FileWatch draftWatch_;  // Wakes an idle window whose draft another one has taken or discarded.
  Runner runner_;
  std::unique_ptr<ProgramRunner> program_;
  std::shared_ptr<const Launch> captured_;  // The program's launch that the view is of.
};

}  // namespace gridlens::ui

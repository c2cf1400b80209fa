#include "course/lesson.hpp"

#include <algorithm>

#include "course/claims.hpp"
#include "course/edits.hpp"
#include "source/numbers.hpp"
#include "source/text.hpp"
#include "source/tokens.hpp"

namespace gridlens::course {
namespace {

using source::split;
using Kind = Page::Kind;

template <class T>
using Choices = std::initializer_list<std::pair<std::string_view, T>>;

const std::vector<std::string> kLessonKeywords{"chapter", "step",    "predict", "mend",  "versus", "solution", "say",
                                               "hint",    "claim",   "goal",    "also",  "block",  "grid",     "shared",
                                               "set",     "input",   "edit",    "skip",  "colour", "cells",    "focus",
                                               "select",  "inspect", "play",    "pause", "show"};

// Reads the statements in order. Those that set something up, and claims, concern the current side.
class Reader {
 public:
  Reader(const source::KernelFilePtr& file, int line) : line_(line) {
    lesson_ = {.file = file, .title = file->header.title.empty() ? file->lesson : file->header.title};
    begin(Kind::Opening, lesson_.title);
  }

  void read(const source::Statement& statement) {
    keyword_ = statement.keyword;
    rest_ = statement.rest;
    line_ = statement.line;
    if (!readStructure() && !readWords() && !readSetUp() && !readStaging())
      fail("a lesson has no statement \"{}\"; it knows {}. To continue a line, indent as far as its text", keyword_,
           source::listed(kLessonKeywords));
  }

  Lesson finish() {
    endPage();
    return std::move(lesson_);
  }

 private:
  Page& page() { return lesson_.pages.back(); }
  bool isMending() { return page().kind == Kind::MendLaunch || page().kind == Kind::MendKernel; }

  void need(bool holds, std::string_view form) const {
    if (!holds) fail("write this line as: {} {}", keyword_, form);
  }

  std::string words() const {
    need(!rest_.empty(), "TEXT");
    return std::string(rest_);
  }

  template <class T>
  T oneOf(std::string_view word, Choices<T> choices) const {
    std::string form;
    for (const auto& [name, value] : choices) {
      if (name == word) return value;
      form.append(form.empty() ? "" : " | ").append(name);
    }
    fail("write this line as: {} {}", keyword_, form);
  }

  // Takes the first word off the rest of the line.
  std::string_view takeWord() {
    const std::string_view word = rest_.substr(0, rest_.find_first_of(" \t"));
    rest_ = source::trimmed(rest_.substr(word.size()));
    return word;
  }

  uint32_t whole(std::string_view text, std::string_view form) const {
    const auto number = source::parseNumber(text);
    need(number && source::fits(*number, ptx::Type::U32), form);
    return static_cast<uint32_t>(number.value_or(0));
  }

  Dim3 axes(uint32_t omitted) const {
    const auto pieces = split(rest_, ",");
    need(pieces.size() <= 3, "X[, Y[, Z]]");
    Dim3 value{omitted, omitted, omitted};
    for (int axis = 0; axis < std::ssize(pieces); ++axis) value[axis] = whole(pieces[axis], "X[, Y[, Z]]");
    return value;
  }

  void begin(Kind kind, std::string title) {
    if (!lesson_.pages.empty()) endPage();
    lesson_.pages.push_back({.kind = kind, .line = line_, .title = std::move(title)});
    page().main.experiment = {lesson_.file->path, lesson_.file->text, {}};
    page().staging.view.hidden = kind == Kind::Predict;
    side_ = &page().main;
  }

  void endPage() {
    const auto lacks = [&](bool missing, std::string_view what) {
      if (missing)
        throw source::CompileError(lesson_.file->path, page().line, fmt::format("\"{}\" needs {}", page().title, what));
    };
    lacks(page().paragraphs.empty(), "a paragraph that starts with say");
    lacks(page().isChallenge() && page().hint.empty(), "a hint");
    lacks(page().isChallenge() && page().explanation.empty(), "a solution");
    lacks(page().kind == Kind::Predict && page().staging.cell.empty(), "a cell to ask about, named by select");
    lacks(page().kind == Kind::MendLaunch && !page().main.experiment.settings.grid, "a grid to start from");
  }

  void beginVersus() {
    if (page().kind != Kind::Step || page().versus) fail("only a step can have a versus, and only one");
    Side other{.experiment = page().main.experiment};
    if (!rest_.empty()) {
      // One beside this file comes first, so that a folder of lessons can be passed on.
      const bool isBuiltIn = source::isBuiltIn(*lesson_.file);
      auto file = isBuiltIn ? nullptr : source::lessonAt(source::pathBeside(lesson_.file->path, words() + ".cu"));
      if (!file) file = source::lessonNamed(words());
      if (!file) fail("there is no lesson \"{}\" to compare with", rest_);
      other.experiment = {file->path, file->text, {}};
    }
    side_ = &page().versus.emplace(std::move(other));
  }

  void beginSolution() {
    if (!page().isChallenge() || !page().explanation.empty())
      fail("only a challenge can have a solution, and only one");
    page().explanation = words();
    page().solution.experiment = page().main.experiment;
    side_ = &page().solution;
  }

  bool readStructure() {
    if (keyword_ == "step" || keyword_ == "predict") {
      begin(keyword_ == "step" ? Kind::Step : Kind::Predict, words());
    } else if (keyword_ == "mend") {
      const Kind kind = oneOf<Kind>(takeWord(), {{"launch", Kind::MendLaunch}, {"kernel", Kind::MendKernel}});
      begin(kind, words());
    } else if (keyword_ == "versus") {
      beginVersus();
    } else if (keyword_ == "solution") {
      beginSolution();
    } else if (keyword_ == "also") {
      if (page().kind != Kind::MendKernel) fail("only mend kernel can have an also");
      setValues(page().furtherTrials.emplace_back(page().main.experiment.settings));
    } else {
      return false;
    }
    return true;
  }

  void addGoal() {
    if (!isMending()) fail("only mend launch and mend kernel can have a goal");
    const size_t quote = rest_.find('"');
    need(quote < rest_.size() - 1 && rest_.ends_with('"'), "CLAIM \"what to tell a student who misses it\"");
    for (Claim& goal : parseClaims(rest_.substr(0, quote), line_)) {
      goal.reply = rest_.substr(quote + 1, rest_.size() - quote - 2);
      page().goals.push_back(std::move(goal));
    }
  }

  bool readWords() {
    if (keyword_ == "chapter")
      lesson_.chapter = words();
    else if (keyword_ == "say")
      page().paragraphs.push_back(words());
    else if (keyword_ == "hint" && !page().isChallenge())
      fail("only a challenge can have a hint");
    else if (keyword_ == "hint")
      page().hint = words();
    else if (keyword_ == "claim")
      std::ranges::move(parseClaims(rest_, line_), std::back_inserter(side_->claims));
    else if (keyword_ == "goal")
      addGoal();
    else
      return false;
    return true;
  }

  void setValues(source::Settings& settings) const {
    for (const std::string_view assignment : split(rest_, ",")) {
      const auto sides = split(assignment, "=");
      need(sides.size() == 2 && source::parseNumber(sides[1]), "NAME = NUMBER, …");
      settings.values[std::string(sides[0])] = sides[1];
    }
  }

  void setInput(Experiment& experiment) const {
    const auto sides = split(rest_, "=");
    need(sides.size() == 2, "BUFFER = DATA");
    source::Input& input = experiment.settings.inputs[std::string(sides[0])] = source::parseInput(sides[1]);
    if (!input.path.empty()) input.path = source::pathBeside(lesson_.file->path, input.path);
  }

  void edit(Experiment& experiment) const {
    const auto pieces = split(rest_, "`");
    need(pieces.size() == 5 && pieces[0].empty() && pieces[2] == "to" && pieces[4].empty(), "`OLD CODE` to `NEW CODE`");
    if (!experiment.settings.skippedBarrierLines.empty()) fail("put edits before skip, since they move its line");
    experiment.text = edited(experiment.text, pieces[1], pieces[3]);
  }

  void skipBarrier(Experiment& experiment) {
    std::vector<int>& lines = experiment.settings.skippedBarrierLines;
    if (rest_ == "nothing") {
      lines.clear();
      return;
    }
    need(takeWord() == "barrier" && !isMending(), "barrier NUMBER, in a step");
    lines.push_back(lineOfBarrier(experiment.text, static_cast<int>(whole(rest_, "barrier NUMBER"))));
    std::ranges::sort(lines);
  }

  bool readSetUp() {
    if (!isOneOf(keyword_, {"block", "grid", "shared", "set", "input", "edit", "skip"})) return false;
    if (page().kind == Kind::Opening) fail("a lesson opens as its header says; put {} there, or in a step", keyword_);
    Experiment& experiment = side_->experiment;
    if (keyword_ == "block") experiment.settings.block = axes(1);
    if (keyword_ == "grid") experiment.settings.grid = axes(1);
    if (keyword_ == "shared") experiment.settings.sharedBytes = whole(rest_, "BYTES");
    if (keyword_ == "set") setValues(experiment.settings);
    if (keyword_ == "input") setInput(experiment);
    if (keyword_ == "edit") edit(experiment);
    if (keyword_ == "skip") skipBarrier(experiment);
    return true;
  }

  void show(Staging& staging) const {
    const Choices<std::pair<bool*, bool>> switches{{"cubes", {&staging.view.cubes, true}},
                                                   {"no threads", {&staging.view.showThreads, false}},
                                                   {"no legend", {&staging.view.showLegend, false}},
                                                   {"no result", {&staging.view.hidden, true}}};
    for (const std::string_view item : split(rest_, ",")) {
      if (item.starts_with("only ")) {
        staging.view.enlarged = source::trimmed(item.substr(5));
        continue;
      }
      const auto [flag, value] = oneOf(item, switches);
      *flag = value;
    }
  }

  bool readStaging() {
    using render::CellText;
    using enum InspectorPage;
    Staging& staging = page().staging;
    if (keyword_ == "colour" || keyword_ == "color") {
      staging.view.colorMode = render::colorModeNamed(rest_);
    } else if (keyword_ == "cells") {
      staging.view.cellText = oneOf<CellText>(
          rest_, {{"value", CellText::Value}, {"thread", CellText::Thread}, {"index", CellText::Index}});
    } else if (keyword_ == "focus") {
      staging.view.focus = axes(0);
    } else if (keyword_ == "select") {
      staging.cell = words();
    } else if (keyword_ == "inspect") {
      staging.inspector = oneOf<InspectorPage>(takeWord(), {{"memory", Memory}, {"arguments", Arguments}});
    } else if (keyword_ == "play") {
      staging.play = oneOf<Play>(rest_, {{"block", Play::Block}, {"grid", Play::Grid}});
    } else if (keyword_ == "pause") {
      staging.play = Play::Block;
      staging.pauseAfter = rest_ == "end" ? UINT32_MAX : whole(rest_, "STEPS | end");
    } else if (keyword_ == "show") {
      show(staging);
    } else {
      return false;
    }
    return true;
  }

  Lesson lesson_;
  Side* side_ = nullptr;
  std::string keyword_;
  std::string_view rest_;
  int line_ = 0;
};

}  // namespace

source::Comment lessonComment(std::string_view text, const std::string& path) {
  return source::readComment(text, "lesson", path, kLessonKeywords);
}

Lesson parseLesson(const source::KernelFilePtr& file) {
  const source::Comment comment = lessonComment(file->original, file->path);
  if (!source::tokenize(std::string_view(file->original).substr(file->text.size())).empty())
    throw source::CompileError(file->path, comment.lastLine, "the lesson comment must be the last thing in the file");
  Reader reader(file, comment.firstLine);
  for (const source::Statement& statement : comment.statements) {
    try {
      reader.read(statement);
    } catch (const source::CompileError&) {
      throw;
    } catch (const Error& error) {
      throw source::CompileError(file->path, statement.line, error.what());
    }
  }
  return reader.finish();
}

}  // namespace gridlens::course

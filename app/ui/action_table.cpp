#include <algorithm>

#include "analysis/words.hpp"
#include "render/canvas.hpp"
#include "ui/actions.hpp"
#include "ui/compare/comparison.hpp"
#include "ui/course/guide.hpp"
#include "ui/panels/file_chooser.hpp"
#include "ui/present/clicker.hpp"
#include "ui/program/program_runner.hpp"
#include "ui/scene/sharing.hpp"
#include "ui/state/files.hpp"
#include "ui/state/inspector.hpp"

namespace gridlens::ui {
namespace {

constexpr ImGuiKeyChord kCtrl = ImGuiMod_Ctrl, kShift = ImGuiMod_Shift;

void chooseFile(Context& c) { c.sharing.chooseFile(); }

void saveAs(Context& c) {
  const bool isLesson = c.document().kind() == Document::Kind::Lesson;
  const auto write = [&c](const std::string& path) {
    const std::vector<std::string> beside = c.document().saveAs(path);
    if (!beside.empty()) c.workspace.tell(fmt::format("saved with {} beside it", analysis::listed(beside)));
  };
  c.chooser.ask({.title = isLesson ? "Save your own copy" : "Save the kernel",
                 .extension = ".cu",
                 .newName = (isLesson ? "my-" : "") + fileName(c.document().path()),
                 .chosen = write});
}

void save(Context& c) {
  if (c.document().kind() == Document::Kind::File)
    c.document().save();
  else
    saveAs(c);
}

void paste(Context& c) {
  const char* text = ImGui::GetClipboardText();
  if (text == nullptr || *text == 0) fail("the clipboard holds no text");
  c.workspace.open(Document::ofText(text));
}

bool canUndo(const Context& c) {
  return c.document().history.canUndo() || (c.mainSide == nullptr && c.guide.canUndoTurn());
}

void undo(Context& c) {
  if (c.document().history.canUndo())
    c.document().history.undo();
  else
    c.guide.undoTurn(c);
}

void reset(Context& c) {
  if (c.guide.lesson() != nullptr)
    c.guide.reset(c.main());
  else
    c.document().reset();
}

void toggleFit(Context& c) {
  const Dim3 grid = c.results().setup->launch->grid;
  c.document().change(
      [&](source::Settings& settings) { settings.grid = settings.grid ? std::nullopt : std::optional(grid); });
}

void showAll(Context& c) {
  c.view().cameras.clear();
  c.view().enlarged.clear();
  c.view().orbit = {};
}

void compareWithFile(Context& c) {
  c.chooser.ask({.title = "Compare with a kernel", .extension = ".cu", .chosen = [&c](const std::string& path) {
                   c.comparison.openAlike(Document::ofFile(path));
                 }});
}

void toggleThreads(Context& c) {
  if (c.comparison.isOpen())
    c.comparison.arrangement.showsThreads = !c.look.threadsAreShown;
  else
    c.view().showThreads ^= true;
}

void takeOtherSide(Context& c) {
  Arrangement& sides = c.comparison.arrangement;
  sides = {sides.left, opposite(sides.edited), false, sides.showsThreads};
}

void click(Context& c, int way) {
  Subject& subject = c.comparison.subject(c.comparison.edited());
  if (way > 0 && c.guide.withholdsFix()) return c.guide.giveUp(c.main());  // A challenge first gets its answer.
  Clicker::Turn turn;
  if (c.guide.lesson() != nullptr)
    turn = [&c](int step) {
      const bool can = c.guide.canTurn(step);
      c.guide.turn(c.main(), step);
      return can;
    };
  way > 0 ? c.clicker.forward(subject, turn) : c.clicker.back(subject, turn);
}

bool compares(const Context& c) { return c.comparison.isOpen(); }

constexpr Action ofMain(Action action) {
  action.ofMainSide = true;
  return action;
}

void scaleText(Context& c, float by) { c.look.zoom = std::clamp(c.look.zoom + by, 0.75F, 2.5F); }

bool hasSetup(const Context& c) { return c.results().setup != nullptr; }

bool hasDepth(const Context& c) {
  return hasSetup(c) && std::ranges::any_of(c.results().setup->launch->buffers,
                                            [](const Buffer& buffer) { return buffer.shape.size.z > 1; });
}

bool onGpu(const Context& c) { return c.results().engine && c.results().engine->kind == EngineKind::Gpu; }

bool canPlay(const Context& c) { return c.player.canPlay(); }

bool animates(const Context& c) { return c.player.animates(); }

template <Grain kGrain>
constexpr Action grainAction(ActionId id, const char* label, ImGuiKey key) {
  return {id,
          Menu::Animation,
          label,
          key,
          [](Context& c) { c.player.setGrain(kGrain); },
          canPlay,
          [](const Context& c) { return c.player.grain() == kGrain; }};
}

template <Page kPage>
constexpr Action pageAction(ActionId id, const char* label, ImGuiKey key) {
  return {id,
          Menu::Inspector,
          label,
          key,
          [](Context& c) { c.inspector.page = kPage; },
          nullptr,
          [](const Context& c) { return c.inspector.page == kPage; }};
}

using enum ActionId;

constexpr Action kActions[] = {
    ofMain({Open, Menu::File, "Open a file…", kCtrl | ImGuiKey_O, chooseFile}),
    ofMain({Paste, Menu::File, "Paste a kernel", kCtrl | ImGuiKey_V, paste}),
    {Save, Menu::File, "Save", kCtrl | ImGuiKey_S, save},
    {SaveAs, Menu::File, "Save as…", kCtrl | kShift | ImGuiKey_S, saveAs},
    {SaveScene, Menu::File, "Save a scene, to send…", kCtrl | kShift | ImGuiKey_E,
     [](Context& c) { c.sharing.saveScene(); }},
    {ExportFigure, Menu::File, "Export a figure…", kCtrl | ImGuiKey_E, [](Context& c) { c.sharing.exportFigure(); }},
    {Revert, Menu::File, "Discard unsaved edits", 0, [](Context& c) { c.document().revert(); },
     [](const Context& c) { return c.document().unsaved(); }},
    ofMain({NextLesson, Menu::File, "Next lesson", kCtrl | ImGuiKey_PageDown,
            [](Context& c) { c.guide.open(c, c.guide.lessonBeside(1)); },
            [](const Context& c) { return c.guide.lessonBeside(1) != nullptr; }}),
    ofMain({PreviousLesson, Menu::File, "Previous lesson", kCtrl | ImGuiKey_PageUp,
            [](Context& c) { c.guide.open(c, c.guide.lessonBeside(-1)); },
            [](const Context& c) { return c.guide.lessonBeside(-1) != nullptr; }}),
    {Quit, Menu::File, "Quit", kCtrl | ImGuiKey_Q, [](Context& c) { c.look.closing = true; }},

    {RunProgram, Menu::Launch, "Run the program", kCtrl | ImGuiKey_Enter,
     [](Context& c) { c.workspace.program()->run(c.document()); },
     [](const Context& c) { return c.workspace.program() != nullptr; }},
    {Undo, Menu::Launch, "Undo", kCtrl | ImGuiKey_Z, undo, canUndo},
    {Redo, Menu::Launch, "Redo", kCtrl | kShift | ImGuiKey_Z, [](Context& c) { c.document().history.redo(); },
     [](const Context& c) { return c.document().history.canRedo(); }},
    {Reset, Menu::Launch, "Reset the launch, or the lesson's page", kCtrl | ImGuiKey_R, reset},
    {FitGrid, Menu::Launch, "Fit the grid to the output", ImGuiKey_G, toggleFit, hasSetup,
     [](const Context& c) { return !c.document().settings().grid; }},
    {CopyLaunch, Menu::Launch, "Copy the <<<…>>> line", kCtrl | kShift | ImGuiKey_C,
     [](Context& c) { ImGui::SetClipboardText(analysis::launchText(*c.results().setup->launch).c_str()); }, hasSetup},

    {ZoomIn, Menu::Picture, "Zoom in", ImGuiKey_Equal, [](Context& c) { c.canvas.zoomBy(2); }},
    {ZoomOut, Menu::Picture, "Zoom out", ImGuiKey_Minus, [](Context& c) { c.canvas.zoomBy(0.5); }},
    {ShowAll, Menu::Picture, "Show everything", ImGuiKey_F, showAll},
    {Deselect, Menu::Picture, "Select nothing", ImGuiKey_Escape, [](Context& c) { c.view().selection = {}; },
     [](const Context& c) { return static_cast<bool>(c.view().selection); }},
    {Cubes, Menu::Picture, "3-D as cubes", ImGuiKey_C, [](Context& c) { c.view().cubes ^= true; }, hasDepth,
     [](const Context& c) { return c.view().cubes; }},
    {Threads, Menu::Picture, "Threads view", ImGuiKey_T, toggleThreads, nullptr,
     [](const Context& c) { return compares(c) ? c.look.threadsAreShown : c.view().showThreads; }},
    {Legend, Menu::Picture, "Legend", ImGuiKey_L, [](Context& c) { c.view().showLegend ^= true; }, nullptr,
     [](const Context& c) { return c.view().showLegend; }},

    {LessonText, Menu::Window, "Lesson text", ImGuiKey_N, [](Context& c) { c.look.showLesson ^= true; },
     [](const Context& c) { return c.guide.lesson() != nullptr; }, [](const Context& c) { return c.look.showLesson; }},
    {Source, Menu::Window, "Source pane", ImGuiKey_V, [](Context& c) { c.look.showSource ^= true; }, nullptr,
     [](const Context& c) { return c.look.showSource; }},

    ofMain({Pin, Menu::Compare, "Pin this launch, then change it", ImGuiKey_P, [](Context& c) { c.comparison.pin(); },
            hasSetup}),
    ofMain({CompareWithFile, Menu::Compare, "Compare with a file…", kCtrl | kShift | ImGuiKey_O, compareWithFile}),
    {OtherSide, Menu::Compare, "Work on the other side", ImGuiKey_E, takeOtherSide, compares},
    {SwapSides, Menu::Compare, "Swap left and right", ImGuiKey_X,
     [](Context& c) { c.comparison.arrangement.left = opposite(c.comparison.arrangement.left); }, compares},
    ofMain({EndComparison, Menu::Compare, "End the comparison", kCtrl | ImGuiKey_W,
            [](Context& c) { c.comparison.close(); }, compares}),

    {Present, Menu::Present, "Present, in full screen", ImGuiKey_F5, [](Context& c) { c.look.presenting ^= true; }},
    {Hide, Menu::Present, "Hide or reveal the result", ImGuiKey_H, [](Context& c) { c.view().hidden ^= true; }, nullptr,
     [](const Context& c) { return c.view().hidden; }},
    {Forward, Menu::Present, "Onward: reveal, step, next page", ImGuiKey_PageDown, [](Context& c) { click(c, 1); }},
    {Back, Menu::Present, "Back", ImGuiKey_PageUp, [](Context& c) { click(c, -1); }},

    {Play, Menu::Animation, "Play or pause", ImGuiKey_Space, [](Context& c) { c.player.toggle(); }, canPlay},
    {StepForward, Menu::Animation, "Step forward", ImGuiKey_RightArrow, [](Context& c) { c.player.stepForward(); },
     canPlay},
    {StepBack, Menu::Animation, "Step back", ImGuiKey_LeftArrow, [](Context& c) { c.player.stepBack(); }, animates},
    {ToStart, Menu::Animation, "To the start", ImGuiKey_Home, [](Context& c) { c.player.goToStart(); }, animates},
    {ToEnd, Menu::Animation, "To the end", ImGuiKey_End, [](Context& c) { c.player.goToEnd(); }, animates},
    {Faster, Menu::Animation, "Faster", ImGuiKey_RightBracket, [](Context& c) { c.player.scaleSpeed(2); }, animates},
    {Slower, Menu::Animation, "Slower", ImGuiKey_LeftBracket, [](Context& c) { c.player.scaleSpeed(0.5); }, animates},
    grainAction<Grain::Phase>(ByPhase, "Step from barrier to barrier", ImGuiKey_1),
    grainAction<Grain::Action>(ByAccess, "Step by memory access", ImGuiKey_2),
    grainAction<Grain::Line>(ByLine, "Step by source line", ImGuiKey_3),
    grainAction<Grain::Warp>(ByWarp, "Step warp by warp", ImGuiKey_4),
    {PlayBlock, Menu::Animation, "Play one block", ImGuiKey_B, [](Context& c) { c.player.play(Showing::Block); },
     canPlay},
    {PlayGrid, Menu::Animation, "Play the whole grid", ImGuiKey_W, [](Context& c) { c.player.play(Showing::Grid); },
     canPlay},
    {ShowResult, Menu::Animation, "Back to the result", ImGuiKey_R, [](Context& c) { c.player.show(Showing::Result); },
     animates},

    pageAction<Page::Selection>(SelectionPage, "Explain the selection", ImGuiKey_S),
    pageAction<Page::Memory>(MemoryPage, "Sectors and banks of an access", ImGuiKey_M),
    pageAction<Page::Arguments>(ArgumentsPage, "The arguments as received", ImGuiKey_A),

    {LightTheme, Menu::Window, "Light theme", kCtrl | ImGuiKey_L, [](Context& c) { c.look.dark ^= true; }, nullptr,
     [](const Context& c) { return !c.look.dark; }},
    {LargerText, Menu::Window, "Larger text", kCtrl | ImGuiKey_Equal, [](Context& c) { scaleText(c, 0.125F); }},
    {SmallerText, Menu::Window, "Smaller text", kCtrl | ImGuiKey_Minus, [](Context& c) { scaleText(c, -0.125F); }},
    {NormalText, Menu::Window, "Normal text", kCtrl | ImGuiKey_0, [](Context& c) { c.look.zoom = 1; }},
    {ForceCopy, Menu::Window, "Copy instead of CUDA-GL interop", 0, [](Context& c) { c.look.forceCopy ^= true; }, onGpu,
     [](const Context& c) { return c.look.forceCopy; }},
    {Help, Menu::Window, "Help", ImGuiKey_F1, [](Context& c) { c.look.help = true; }},
};

}  // namespace

std::span<const Action> actions() { return kActions; }

}  // namespace gridlens::ui

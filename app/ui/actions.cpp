#include "ui/actions.hpp"

#include <imgui_internal.h>

#include <algorithm>

#include "analysis/words.hpp"
#include "render/canvas.hpp"
#include "ui/panels/file_chooser.hpp"
#include "ui/program/program_runner.hpp"
#include "ui/state/files.hpp"
#include "ui/state/inspector.hpp"

namespace gridlens::ui {
namespace {

constexpr ImGuiKeyChord kCtrl = ImGuiMod_Ctrl, kShift = ImGuiMod_Shift;

void chooseFile(Context& c) {
  c.chooser.ask({.title = "Open a kernel", .extension = ".cu", .chosen = [&c](const std::string& path) {
                   c.workspace.open(Document::ofFile(path));
                 }});
}

void saveAs(Context& c) {
  const bool isLesson = c.document().kind() == Document::Kind::Lesson;
  c.chooser.ask({.title = isLesson ? "Save your own copy of the lesson" : "Save the kernel",
                 .extension = ".cu",
                 .newName = (isLesson ? "my-" : "") + fileName(c.document().path()),
                 .chosen = [&c](const std::string& path) { c.document().saveAs(path); }});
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

source::KernelFilePtr lessonBeside(const Context& c, int step) {
  const auto& lessons = source::lessons();
  for (int i = 0; i < std::ssize(lessons); ++i)
    if (lessons[i]->path == c.document().path() && i + step >= 0 && i + step < std::ssize(lessons))
      return lessons[i + step];
  return nullptr;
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
    {Open, Menu::File, "Open a file…", kCtrl | ImGuiKey_O, chooseFile},
    {Paste, Menu::File, "Paste a kernel", kCtrl | ImGuiKey_V, paste},
    {Save, Menu::File, "Save", kCtrl | ImGuiKey_S, save},
    {SaveAs, Menu::File, "Save as…", kCtrl | kShift | ImGuiKey_S, saveAs},
    {Revert, Menu::File, "Discard unsaved edits", 0, [](Context& c) { c.document().revert(); },
     [](const Context& c) { return c.document().unsaved(); }},
    {NextLesson, Menu::File, "Next lesson", kCtrl | ImGuiKey_PageDown,
     [](Context& c) { c.workspace.open(Document::ofLesson(*lessonBeside(c, 1))); },
     [](const Context& c) { return lessonBeside(c, 1) != nullptr; }},
    {PreviousLesson, Menu::File, "Previous lesson", kCtrl | ImGuiKey_PageUp,
     [](Context& c) { c.workspace.open(Document::ofLesson(*lessonBeside(c, -1))); },
     [](const Context& c) { return lessonBeside(c, -1) != nullptr; }},
    {Quit, Menu::File, "Quit", kCtrl | ImGuiKey_Q, [](Context& c) { c.look.closing = true; }},

    {RunProgram, Menu::Launch, "Run the program", ImGuiKey_F5,
     [](Context& c) { c.workspace.program()->run(c.document()); },
     [](const Context& c) { return c.workspace.program() != nullptr; }},
    {Undo, Menu::Launch, "Undo", kCtrl | ImGuiKey_Z, [](Context& c) { c.document().history.undo(); },
     [](const Context& c) { return c.document().history.canUndo(); }},
    {Redo, Menu::Launch, "Redo", kCtrl | kShift | ImGuiKey_Z, [](Context& c) { c.document().history.redo(); },
     [](const Context& c) { return c.document().history.canRedo(); }},
    {Reset, Menu::Launch, "Reset the launch, or the lesson", kCtrl | ImGuiKey_R,
     [](Context& c) { c.document().reset(); }},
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
    {Threads, Menu::Picture, "Threads view", ImGuiKey_T, [](Context& c) { c.view().showThreads ^= true; }, nullptr,
     [](const Context& c) { return c.view().showThreads; }},
    {Legend, Menu::Picture, "Legend", ImGuiKey_L, [](Context& c) { c.view().showLegend ^= true; }, nullptr,
     [](const Context& c) { return c.view().showLegend; }},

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

const Action& actionOf(ActionId id) { return *std::ranges::find(kActions, id, &Action::id); }

bool isEnabled(const Context& context, const Action& action) {
  return action.enabled == nullptr || action.enabled(context);
}

bool isOn(const Context& context, const Action& action) { return action.on != nullptr && action.on(context); }

}  // namespace

std::span<const Action> actions() { return kActions; }

std::string keysText(const Action& action) {
  if (action.keys == 0) return "";
  const auto key = static_cast<ImGuiKey>(action.keys & ~ImGuiMod_Mask_);
  constexpr std::pair<ImGuiKey, const char*> kSigns[] = {{ImGuiKey_Equal, "="},       {ImGuiKey_Minus, "−"},
                                                         {ImGuiKey_LeftArrow, "←"},   {ImGuiKey_RightArrow, "→"},
                                                         {ImGuiKey_LeftBracket, "["}, {ImGuiKey_RightBracket, "]"}};
  const char* name = ImGui::GetKeyName(key);
  for (const auto& [signKey, sign] : kSigns)
    if (signKey == key) name = sign;
  return fmt::format("{}{}{}", (action.keys & kCtrl) != 0 ? "Ctrl " : "", (action.keys & kShift) != 0 ? "Shift " : "",
                     name);
}

void perform(Context& context, ActionId id) {
  const Action& action = actionOf(id);
  if (isEnabled(context, action)) context.workspace.attempt([&] { action.run(context); });
}

// A field or the source view claims its own keys, such as Ctrl V, ahead of these.
void obeyShortcuts(Context& context) {
  if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return;
  for (const Action& action : kActions) {
    const bool isTyped = (action.keys & kCtrl) == 0 && action.keys != ImGuiKey_F1 && action.keys != ImGuiKey_F5;
    if (action.keys == 0 || (isTyped && ImGui::GetIO().WantTextInput)) continue;
    const ImGuiInputFlags repeat = action.id == StepForward || action.id == StepBack ? ImGuiInputFlags_Repeat : 0;
    if (ImGui::Shortcut(action.keys, ImGuiInputFlags_RouteGlobal | repeat)) perform(context, action.id);
  }
}

void actionButton(Context& context, ActionId id, std::string_view shortLabel, std::string_view name) {
  const Action& action = actionOf(id);
  ImGui::BeginDisabled(!isEnabled(context, action));
  if (context.widgets.button(shortLabel, isOn(context, action), name)) perform(context, id);
  ImGui::EndDisabled();
  actionTip(context, id);
}

void actionTip(Context& context, ActionId id) {
  const Action& action = actionOf(id);
  context.widgets.tip(fmt::format("{}    {}", action.label, keysText(action)));
}

void actionRows(Context& context, Menu menu) {
  for (const Action& action : kActions) {
    if (action.menu != menu) continue;
    ImGui::BeginDisabled(!isEnabled(context, action));
    if (context.widgets.row(action.label, keysText(action), isOn(context, action))) {
      ImGui::CloseCurrentPopup();
      perform(context, action.id);
    }
    ImGui::EndDisabled();
  }
}

void openFile(Context& context, const std::string& path) {
  context.workspace.attempt([&] { context.workspace.open(Document::ofFile(path)); });
}

}  // namespace gridlens::ui

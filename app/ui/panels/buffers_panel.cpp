#include "ui/panels/buffers_panel.hpp"

#include "ui/panels/file_chooser.hpp"
#include "ui/state/files.hpp"
#include "ui/state/numbers.hpp"

namespace gridlens::ui {
namespace {

using source::Input;

std::string shapeText(const Shape& shape) {
  std::string text = std::to_string(shape.size.x);
  for (int axis = 1; axis < shape.rank; ++axis) text = fmt::format("{}x{}", shape.size[axis], text);
  return text;
}

std::string inputText(const Input& input) {
  switch (input.kind) {
    case Input::Kind::Uninitialised: return "uninitialised";
    case Input::Kind::Ramp: return "ramp";
    case Input::Kind::Random: return "random";
    case Input::Kind::Constant: return "constant";
    case Input::Kind::File: return ".npy file";
    case Input::Kind::Declared: return "as declared";
  }
  return "";
}

// The popup of one buffer.
class BufferEditor {
 public:
  BufferEditor(Context& context, const Buffer& buffer, const Input& built)
      : context_(context), widgets_(context.widgets), buffer_(buffer), input_(built) {
    if (settings().inputs.contains(buffer.name)) input_ = settings().inputs.at(buffer.name);
  }

  void draw() {
    widgets_.text(buffer_.name, context_.colors.text, Font::Title);
    ImGui::SameLine();
    widgets_.text(buffer_.type.name, context_.colors.muted, Font::Code);
    drawShape();
    if (inProgram()) return;  // Its contents are what the program put there.
    drawKinds();
    const Input before = input_;
    drawDetails();
    if (input_ != before) store(input_);
    drawExpectation();
  }

 private:
  const source::Settings& settings() const { return context_.document().settings(); }

  bool inProgram() const { return context_.workspace.program() != nullptr; }

  void store(const Input& input) {
    context_.document().change([&](source::Settings& changed) { changed.inputs[buffer_.name] = input; });
  }

  void drawShape() {
    widgets_.heading("SHAPE: COLUMNS, ROWSxCOLUMNS OR DEPTHxROWSxCOLUMNS");
    const bool isSet = settings().shapes.contains(buffer_.name);
    const Shape shape = isSet ? settings().shapes.at(buffer_.name) : buffer_.shape;
    const auto entry = widgets_.field(
        {.name = "shape", .value = shapeText(shape), .width = context_.px(160), .steps = false, .derived = !isSet});
    ImGui::SameLine();
    if (!isSet)
      widgets_.text(buffer_.sizeGuessed ? "a guess" : (inProgram() ? "read off the kernel" : "follows the arguments"),
                    context_.colors.muted);
    else if (widgets_.button(inProgram() ? "Read it off the kernel" : "Follow the arguments"))
      context_.document().change([&](source::Settings& changed) { changed.shapes.erase(buffer_.name); });
    if (!entry.typed) return;
    context_.workspace.attempt([&] {
      context_.document().change(
          [&](source::Settings& changed) { changed.shapes[buffer_.name] = source::parseShape(*entry.typed); });
    });
  }

  void drawKinds() {
    using enum Input::Kind;
    widgets_.heading("BEFORE THE LAUNCH");
    for (const Input::Kind kind : {Ramp, Random, Constant, Uninitialised, File}) {
      if (kind != Ramp) ImGui::SameLine(0, context_.px(6));
      if (!widgets_.button(inputText({.kind = kind}), input_.kind == kind)) continue;
      if (kind == File)
        chooseNpy([](source::Settings& changed, const std::string& name, const std::string& path) {
          changed.inputs[name] = {.kind = File, .path = path};
          changed.shapes.erase(name);
        });
      else
        store({.kind = kind, .seed = input_.seed, .cells = input_.cells});
    }
  }

  template <class T>
  void number(const char* name, T& value) {
    const auto entry =
        widgets_.field({.name = name, .prefix = name, .value = source::numberText(value), .width = context_.px(120)});
    if (std::is_signed_v<T> || entry.steps > 0 || value >= static_cast<T>(-entry.steps)) value += entry.steps;
    if (entry.typed) context_.workspace.attempt([&] { value = parseNumber<T>(name, *entry.typed); });
  }

  void drawDetails() {
    if (input_.kind == Input::Kind::Constant) number("value", input_.low);
    if (input_.kind == Input::Kind::File) widgets_.text(fileName(input_.path), context_.colors.muted, Font::Code);
    if (input_.kind == Input::Kind::Random) {
      number("from", input_.low);
      ImGui::SameLine();
      number("to", input_.high);
      ImGui::SameLine();
      number("seed", input_.seed);
    }
    if (input_.cells.empty())
      widgets_.text("To type a single value, click its cell in the picture.", context_.colors.muted);
    else if (widgets_.button(fmt::format("Clear the typed cells ({})", input_.cells.size())))
      input_.cells.clear();
  }

  void drawExpectation() {
    widgets_.heading("RIGHT RESULT");
    if (!settings().expects.contains(buffer_.name)) {
      if (widgets_.button("Compare with a .npy file…"))
        chooseNpy([](source::Settings& changed, const std::string& name, const std::string& path) {
          changed.expects[name] = path;
        });
    } else if (widgets_.button("Stop comparing with " + fileName(settings().expects.at(buffer_.name)))) {
      context_.document().change([&](source::Settings& changed) { changed.expects.erase(buffer_.name); });
    }
  }

  void chooseNpy(void (*use)(source::Settings&, const std::string& name, const std::string& path)) {
    ImGui::CloseCurrentPopup();
    const auto chosen = [&context = context_, name = buffer_.name, use](const std::string& path) {
      context.document().change([&](source::Settings& changed) { use(changed, name, path); });
    };
    context_.chooser.ask({.title = "NumPy data for " + buffer_.name, .extension = ".npy", .chosen = chosen});
  }

  Context& context_;
  Widgets& widgets_;
  const Buffer& buffer_;
  Input input_;
};

}  // namespace

void drawBuffersPanel(Context& context) {
  const auto setup = context.results().setup;
  if (!setup || setup->launch->buffers.empty()) return;
  context.widgets.heading("BUFFERS");
  for (size_t i = 0; i < setup->launch->buffers.size(); ++i) {
    const Buffer& buffer = setup->launch->buffers[i];
    ImGui::PushID(static_cast<int>(i));
    const std::string contents = context.workspace.program() != nullptr ? "captured" : inputText(setup->inputs[i]);
    const std::string detail = fmt::format("{} · {}  ›", shapeText(buffer.shape), contents);
    if (context.widgets.row(buffer.name, detail, ImGui::IsPopupOpen("buffer"))) ImGui::OpenPopup("buffer");
    const float bottom =
        std::min(ImGui::GetItemRectMax().y + context.px(120), ImGui::GetIO().DisplaySize.y - context.px(36));
    ImGui::SetNextWindowPos({ImGui::GetWindowWidth() + context.px(6), bottom}, ImGuiCond_Always, {0, 1});
    if (ImGui::BeginPopup("buffer")) {
      if (ImGui::IsKeyPressed(ImGuiKey_Escape) && !ImGui::GetIO().WantTextInput) ImGui::CloseCurrentPopup();
      BufferEditor(context, buffer, setup->inputs[i]).draw();
      ImGui::EndPopup();
    }
    ImGui::PopID();
  }
}

}  // namespace gridlens::ui

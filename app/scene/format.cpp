#include "scene/format.hpp"

#include <algorithm>

#include "source/kernel_file.hpp"

namespace gridlens::scene {
namespace {

void textField(const Node& node, std::string& text) { node.text(text); }

void flagField(const Node& node, bool& flag) { node.flag(flag); }

void wholeField(const Node& node, uint32_t& number) { node.number(number); }

void inputFields(const Node& node, source::Input& input, const Folder& folder) {
  node["kind"].name(input.kind, {"uninitialised", "ramp", "random", "constant", "file", "declared"});
  for (const auto& [key, number] : {std::pair{"low", &input.low}, {"high", &input.high}}) {
    std::string digits = source::numberText(*number);  // As text, since JSON has no infinity.
    node[key].text(digits);
    const auto read = source::parseNumber(digits);
    node[key].require(read.has_value());
    *number = read.value_or(0);
  }
  node["seed"].number(input.seed);
  node["period"].number(input.period, 0, UINT32_MAX);
  if (input.kind == source::Input::Kind::File) folder.field(node["file"], input.path);
  std::vector<std::pair<uint64_t, std::string>> cells(input.cells.begin(), input.cells.end());
  node["cells"].list(cells, [](const Node& cell, auto& entry) {
    cell["element"].number(entry.first);
    cell["value"].text(entry.second);
  });
  input.cells = {cells.begin(), cells.end()};
}

void settingsFields(const Node& node, source::Settings& settings, const Folder& folder) {
  node["kernel"].line(settings.kernel);
  node["grid"].maybe(settings.grid, dimFields);
  node["block"].maybe(settings.block, dimFields);
  node["shared_bytes"].maybe(settings.sharedBytes,
                             [](const Node& at, uint64_t& bytes) { at.number(bytes, 0, UINT32_MAX); });
  node["values"].map(settings.values, textField);
  node["shapes"].map(settings.shapes, [](const Node& at, Shape& shape) {
    shapeFields(at, shape);
    at.require(shape.size.count() != 0);
  });
  node["inputs"].map(settings.inputs, [&](const Node& at, source::Input& input) { inputFields(at, input, folder); });
  node["expects"].map(settings.expects, [&](const Node& at, std::string& path) { folder.field(at, path); });
  if (node.reading() ? !node["reference"].absent() : !settings.reference.empty())
    folder.field(node["reference"], settings.reference);
  node["defines"].list(settings.defines, [](const Node& at, std::string& define) {
    at.line(define);
    at.require(!define.empty(), "is empty");
  });
  if (folder.isLocal) node["include_folders"].list(settings.includeFolders, textField);
  node["loop_budget"].number(settings.loopBudget, 1, kMaxLoopBudget);
  linesFields(node["skipped_barriers"], settings.skippedBarrierLines);
}

void pinsFields(const Node& node, Pins& pins, const Folder& folder) {
  node["kernel"].line(pins.kernel);
  dimFields(node["grid"], pins.grid);
  dimFields(node["block"], pins.block);
  node["shared_bytes"].number(pins.sharedBytes, 0, UINT32_MAX);
  node["values"].map(pins.values, [](const Node& at, double& value) { at.number(value); });
  node["shapes"].map(pins.shapes, shapeFields);
  std::erase_if(pins.shapes, [](const auto& entry) { return entry.second.size.count() == 0; });
  node["inputs"].map(pins.inputs, [&](const Node& at, source::Input& input) { inputFields(at, input, folder); });
}

void bundleFields(const Node& node, Side& side, const Folder& folder) {
  source::Bundle bundle = side.files ? *side.files : source::Bundle{};
  node["files"].map(bundle.files, [](const Node& at, Blob& blob) { at.blob(blob); });
  node["links"].map(bundle.links, [](const Node& from, auto& links) {
    std::vector<std::pair<std::string, std::string>> list(links.begin(), links.end());
    from.list(list, [](const Node& link, auto& entry) {
      link["name"].text(entry.first);
      link["file"].text(entry.second);
    });
    links = {list.begin(), list.end()};
  });
  if (node.reading()) side.files = source::mount(folder.path, std::move(bundle));
  std::optional<Capture> capture = side.capture ? std::optional(*side.capture) : std::nullopt;
  node["capture"].maybe(capture, [&](const Node& at, Capture& value) { captureFields(at, value, folder); });
  if (capture) side.capture = std::make_shared<const Capture>(std::move(*capture));
}

void originFields(const Node& node, Origin& origin) {
  node["kind"].text(origin.kind);
  node["saved"].text(origin.saved);
  node["had_capture"].flag(origin.hadCapture);
  node["arguments"].list(origin.arguments, textField);
  node["other_sources"].list(origin.otherSources, textField);
  node["row"].maybe(origin.row, wholeField);
}

void attemptFields(const Node& node, Attempt& attempt) {
  dimFields(node["block"], attempt.block);
  dimFields(node["thread"], attempt.thread);
  node["hinted"].flag(attempt.hinted);
  node["explained"].flag(attempt.explained);
}

// The limits are wider than any that the canvas reaches, and keep its arithmetic finite.
void viewFields(const Node& node, render::View& view) {
  std::vector<std::string_view> modes;
  for (const render::ColorModeInfo& mode : render::colorModes()) modes.emplace_back(mode.name);
  node["color_by"].name(view.colorMode, modes);
  node["cell_text"].name(view.cellText, {"value", "thread", "index"});
  dimFields(node["focus"], view.focus);
  node["cameras"].map(view.cameras, [](const Node& at, render::Camera& camera) {
    at["zoom"].number(camera.zoom, 1e-3, 1e10);
    at["x"].number(camera.x, -1e3, 1e3);
    at["y"].number(camera.y, -1e3, 1e3);
  });
  node["enlarged"].text(view.enlarged);
  node["cubes"].flag(view.cubes);
  node["orbit"]["yaw"].number(view.orbit.yaw, -1e6, 1e6);
  node["orbit"]["pitch"].number(view.orbit.pitch, -4, 4);
  node["orbit"]["spread"].number(view.orbit.spread, 0, 1);
  node["orbit"]["zoom"].number(view.orbit.zoom, 1e-2, 1e3);
  node["threads"].flag(view.showThreads);
  node["legend"].flag(view.showLegend);
  node["result_hidden"].flag(view.hidden);
}

void selectionFields(const Node& node, Selection& selection) {
  constexpr int64_t kReach = int64_t{1} << 40;
  node["array"].maybe(selection.array, textField);
  node["element"].number(selection.element, -kReach, kReach);
  node["thread"].maybe(selection.thread, wholeField);
  node["block"].maybe(selection.block, wholeField);
}

void momentFields(const Node& node, Moment& moment) {
  node["showing"].name(moment.at.showing, {"result", "block", "grid"});
  node["grain"].name(moment.at.grain, {"phase", "access", "line", "warp"});
  node["step"].number(moment.at.step);
  node["warp_steps"].number(moment.at.extra);
  node["progress"].number(moment.progress, 0, 1);
  node["columns"].map(moment.columns, [](const Node& at, uint32_t& columns) { at.number(columns, 0, 1 << 20); });
  node["grid_share"].number(moment.gridShare, 0, 1);
}

void sideFields(const Node& node, Side& side, const Folder& folder) {
  node["text"].require(!node["text"].absent(), "is missing");
  folder.field(node["name"], side.path);
  sourceFields(node["text"], side.text);
  settingsFields(node["settings"], side.settings, folder);
  node["as_kernels"].flag(side.asKernels);
  sourceFields(node["lesson"], side.lesson);
  node["lesson_page"].number(side.page, 0, UINT16_MAX);
  attemptFields(node["challenge"], side.attempt);
  node["launch"].maybe(side.pins, [&](const Node& at, Pins& pins) { pinsFields(at, pins, folder); });
  viewFields(node["view"], side.view);
  selectionFields(node["selection"], side.selection);
  selectionFields(node["marked"], side.marked);
  momentFields(node["animation"], side.moment);
  side.moment.at.block = side.view.focus;
  if (folder.isLocal)
    originFields(node["origin"], side.origin);
  else
    bundleFields(node, side, folder);
}

}  // namespace

void Folder::field(const Node& node, std::string& file) const {
  node.text(file);
  if (isLocal || !node.reading()) return;
  node.require(!file.empty() && std::ranges::none_of(file, [](unsigned char c) { return c < ' ' || c == '/'; }),
               "is not the name of a file in the scene");
  file.insert(0, path);
}

void dimFields(const Node& node, Dim3& size) {
  std::vector axes{size.x, size.y, size.z};
  node.list(axes, wholeField);
  node.require(axes.size() == 3, "does not have three numbers");
  size = {axes[0], axes[1], axes[2]};
}

void shapeFields(const Node& node, Shape& shape) {
  dimFields(node["size"], shape.size);
  node["rank"].number(shape.rank, 1, 3);
  node["padding"].number(shape.padding, 0, shape.size.x);
  node.require((shape.rank > 1 || shape.size.y == 1) && (shape.rank > 2 || shape.size.z == 1), "is beyond its rank");
}

void sourceFields(const Node& node, std::string& text) {
  node.text(text);
  node.require(text.size() <= source::kMaxSourceBytes, "is past the limit for a source file");
}

void linesFields(const Node& node, std::vector<int>& lines) {
  node.list(lines, [](const Node& at, int& line) { at.number(line, 0, source::kMaxSourceBytes + 1); });
}

void sceneFields(const Node& node, Scene& scene, const std::string& scenePath, bool isLocal) {
  sideFields(node["first"], scene.first, {scenePath + "!/", isLocal});
  node["second"].maybe(scene.second,
                       [&](const Node& at, Side& side) { sideFields(at, side, {scenePath + "!/second/", isLocal}); });
  node["second_is_left"].flag(scene.secondIsLeft);
  node["second_is_edited"].flag(scene.secondIsEdited);
  node["together"].flag(scene.together);
  node["compared_threads"].maybe(scene.comparedThreads, flagField);
  node["inspector"].text(scene.inspectorPage);
  if (isLocal) node["dark"].maybe(scene.dark, flagField);
}

}  // namespace gridlens::scene

#include <algorithm>
#include <cmath>

#include "cli/commands.hpp"
#include "cli/scenes.hpp"
#include "cli/terminal.hpp"
#include "cpu/replay.hpp"
#include "model/replay.hpp"
#include "render/picture_writer.hpp"
#include "scene/moment.hpp"
#include "ui/scene/exhibits.hpp"
#include "ui/shell/upload.hpp"

namespace gridlens::cli {
namespace {

using render::PictureFormat;
using render::Showing;

// Nothing for a scene.
std::optional<PictureFormat> formatOf(const Options& options) {
  const auto format = render::pictureFormatOf(options.output);
  if (!format && !scene::isSceneName(options.output))
    fail("-o: cannot write {}; the name must end in .png, .svg, .gif or .gridlens", options.output);
  if (format == PictureFormat::Gif && options.step)
    fail("--step: a .gif holds all steps; write one step to a .png or .svg");
  if (options.wholeGrid && format != PictureFormat::Gif && !options.step)
    fail("--whole-grid: give a --step, or write a .gif");
  return format;
}

// "end" is infinitely many.
double stepsWithin(double step, uint64_t last, std::string_view what) {
  if (step > static_cast<double>(last) && !std::isinf(step)) fail("--step: the last step of this {} is {}", what, last);
  return std::min(step, static_cast<double>(last));
}

std::shared_ptr<const Replay> replayOf(const pipeline::Run& run, Dim3 focus, const Options& options,
                                       const Deadline& deadline) try {
  auto replay = cpu::makeReplay(run.setup->launch, blockNearest(focus, run.launch()),
                                {.stop = deadline.runOptions().stop, .trace = run.trace.get()});
  for (const std::string& note : replay->notes) tell(note);
  return replay;
} catch (const Cancelled&) {
  failTimeout("the replay", options);
}

// Also leaves what the options ask for in the side's moment.
render::Playback playbackOf(scene::Side& side, const pipeline::Run& run, const Options& options, bool isGif,
                            const Deadline& deadline) {
  scene::Moment& moment = side.moment;
  if (isGif || options.step) {
    if (!run.trace->rejections.empty()) fail("a GPU rejects this launch, so there is nothing to play");
    if (side.view.hidden) fail("the result is hidden, and the animation would give it away; add --result shown");
    const bool wholeGrid = options.wholeGrid || (isGif && moment.at.showing == Showing::Grid);
    moment = {.at = {wholeGrid ? Showing::Grid : Showing::Block, side.view.focus}, .columns = moment.columns};
  }
  if (moment.at.showing == Showing::Result || !run.trace->rejections.empty() || side.view.hidden) return {};
  const auto replay = moment.at.showing == Showing::Block ? replayOf(run, side.view.focus, options, deadline) : nullptr;
  if (options.step) {
    const uint64_t last = replay ? replay->timeline.actionEnds.size() : run.launch().grid.count();
    const double steps = stepsWithin(*options.step, last, replay ? "block" : "grid");
    moment.at.step = static_cast<uint32_t>(steps);
    moment.progress = replay ? static_cast<float>(steps - std::floor(steps)) : 0;
    moment.gridShare = replay ? 0 : steps / static_cast<double>(last);
  }
  return scene::playbackOf(moment, replay);
}

void compare(std::vector<ui::Shown>& sides, bool showsThreads, const Options& options, const Deadline& deadline) try {
  for (ui::Shown& side : sides) {
    side.view.showThreads = showsThreads;
    side.measured.faults = ui::faultsIn(*side.report);
    if (ui::showsCounts(sides) && ui::canBeCounted(*side.run.trace))
      side.measured.counts = ui::countsOf(
          {side.run.setup, side.run.trace, blockNearest(side.view.focus, side.run.launch())}, deadline.runOptions());
  }
} catch (const Cancelled&) {
  failTimeout("the counting", options);
}

void draw(const std::vector<ui::Shown>& shown, PictureFormat format, bool onGpu, const Options& options) {
  std::pair size = format == PictureFormat::Gif ? ui::kGifSize : ui::kStillSize;
  if (format == PictureFormat::Gif && shown.size() > 1) size = ui::kStillSize;
  if (options.width != 0) size = {options.width, options.height};
  const render::OffscreenContext context;
  ui::Upload upload;
  if (onGpu) upload.choose(options.forceCopy);
  render::PictureWriter writer(ui::exhibitsOf(shown, size, options.dark.value_or(true)), options.output, format,
                               upload.hook());
  while (writer.step()) continue;
  if (onGpu && !upload.usesInterop()) tell("copied through the host: " + upload.whyCopy());
}

}  // namespace

int renderCommand(const Options& options) {
  const auto format = formatOf(options);
  const auto pipeline = startPipeline(options);
  const bool onGpu = pipeline->engine().kind() == EngineKind::Gpu;
  if (options.view.colorMode == render::ColorMode::Sm && !onGpu) fail("--color-by: only a GPU has SMs");
  const Deadline deadline(options.timeout);
  scene::Scene scene = sceneOfTarget(*pipeline, options, deadline);
  std::vector<ui::Shown> shown;
  for (scene::Side* side : scene::sidesOf(scene)) {
    const auto [run, report] =
        checkSide(*pipeline, *side, side == &scene.first ? options : Options{.timeout = options.timeout}, deadline);
    for (const Finding& finding : report.findings) tell(fmt::format("{}: {}", nameOf(finding.severity), finding.title));
    if (!side->capture) side->pins = scene::pinsOf(*run.setup);
    shown.push_back({run, report, scene::viewOf(*side, run.launch(), *run.trace),
                     playbackOf(*side, run, options, format == PictureFormat::Gif, deadline)});
  }
  if (format && scene.second)
    compare(shown, scene.comparedThreads.value_or(scene.first.view.showThreads), options, deadline);
  if (scene.secondIsLeft) std::ranges::reverse(shown);
  if (format)
    draw(shown, *format, onGpu, options);
  else
    scene::writeScene(scene, options.output);
  return kClean;
}

}  // namespace gridlens::cli

#include <cmath>

#include "analysis/layout.hpp"
#include "analysis/words.hpp"
#include "cli/commands.hpp"
#include "cli/program_check.hpp"
#include "cli/terminal.hpp"
#include "cpu/replay.hpp"
#include "render/svg.hpp"
#include "ui/content.hpp"
#include "ui/shell/upload.hpp"

namespace gridlens::cli {
namespace {

enum class Format : uint8_t { Png, Svg, Gif };

constexpr std::pair kGifSize{1120, 630};

Format formatOf(const Options& options) {
  std::string name = options.output;
  for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  if (name.ends_with(".png")) return Format::Png;
  if (name.ends_with(".svg")) return Format::Svg;
  if (!name.ends_with(".gif")) fail("-o: cannot write {}; the name must end in .png, .svg or .gif", options.output);
  if (options.step) fail("--step: a .gif holds all steps; write one step to a .png or .svg");
  return Format::Gif;
}

// "end" is infinitely many.
double stepsWithin(const Options& options, uint64_t last, std::string_view what) {
  const double step = options.step.value_or(0);
  if (step > static_cast<double>(last) && !std::isinf(step)) fail("--step: the last step of this {} is {}", what, last);
  return std::min(step, static_cast<double>(last));
}

render::Playback playbackOf(const pipeline::Run& run, const Options& options, const Deadline& deadline) try {
  const Launch& launch = run.launch();
  if (!run.trace->rejections.empty()) fail("a GPU rejects this launch, so there is nothing to play");
  if (options.wholeGrid)
    return {.gridShare = stepsWithin(options, launch.grid.count(), "grid") / static_cast<double>(launch.grid.count())};
  if (!analysis::liesWithin(options.view.focus, launch.grid))
    fail("--focus: there is no such block in a grid of {}", analysis::sizeText(launch.grid));
  const auto block = static_cast<uint32_t>(launch.grid.numberOf(options.view.focus));
  render::Playback playback{
      cpu::makeReplay(run.setup->launch, block, {.stop = deadline.runOptions().stop, .trace = run.trace.get()})};
  for (const std::string& note : playback.replay->notes) tell(note);
  const std::vector<uint32_t>& ends = playback.replay->timeline.actionEnds;
  const double steps = stepsWithin(options, ends.size(), "block");
  playback.position = steps < 1 ? 0 : ends[static_cast<size_t>(steps) - 1];
  playback.progress = static_cast<float>(steps - std::floor(steps));
  return playback;
} catch (const Cancelled&) {
  fail("the replay passed the timeout of {} s", options.timeout.value_or(0));
}

render::PictureOptions pictureOf(const pipeline::Run& run, const Options& options, Format format,
                                 const Deadline& deadline) {
  render::PictureOptions picture{
      .dark = options.dark, .title = run.launch().kernel->name, .subtitle = analysis::launchText(run.launch())};
  if (format == Format::Gif) std::tie(picture.width, picture.height) = kGifSize;
  if (options.width != 0) std::tie(picture.width, picture.height) = std::pair(options.width, options.height);
  if (format == Format::Gif || options.step) picture.playback = playbackOf(run, options, deadline);
  if (run.setup->file) picture.source = run.setup->file->text;
  return picture;
}

}  // namespace

int renderCommand(const Options& options) {
  const Format format = formatOf(options);
  if (options.wholeGrid && format != Format::Gif && !options.step) fail("--whole-grid: give a --step, or write a .gif");
  const auto pipeline = startPipeline(options);
  const bool onGpu = pipeline->engine().kind() == EngineKind::Gpu;
  if (options.view.colorMode == render::ColorMode::Sm && !onGpu) fail("--color-by: only a GPU has SMs");
  const auto program = programOf(options.targets.front(), options);
  const Deadline deadline(options.timeout);
  const Checked checked = program ? launchOfProgram(*pipeline, *program, options, deadline)
                                  : checkTarget(*pipeline, options.targets.front(), options, deadline);
  for (const Finding& finding : checked.report.findings)
    tell(fmt::format("{}: {}", nameOf(finding.severity), finding.title));
  const render::PictureOptions picture = pictureOf(checked.run, options, format, deadline);

  const render::OffscreenContext context;
  ui::Upload upload;
  if (onGpu) upload.choose(options.forceCopy);
  const render::Content content = ui::contentOf(checked.run, &checked.report);
  if (format == Format::Png)
    render::writePng(render::drawPicture(content, options.view, picture, upload.hook()), options.output);
  else if (format == Format::Svg)
    render::writeSvg(render::drawSvg(content, options.view, picture, upload.hook()), options.output);
  else
    render::writeGif(content, options.view, picture, options.output, upload.hook());
  if (onGpu && !upload.usesInterop()) tell("copied through the host: " + upload.whyCopy());
  return kClean;
}

}  // namespace gridlens::cli

#include "analysis/words.hpp"
#include "cli/commands.hpp"
#include "cli/program_check.hpp"
#include "cli/terminal.hpp"
#include "render/picture.hpp"
#include "ui/content.hpp"
#include "ui/shell/upload.hpp"

namespace gridlens::cli {

int renderCommand(const Options& options) {
  if (!options.output.ends_with(".png") && !options.output.ends_with(".PNG"))
    fail("-o: cannot write {}; the name must end in .png", options.output);
  const auto pipeline = startPipeline(options);
  const bool onGpu = pipeline->engine().kind() == EngineKind::Gpu;
  if (options.view.colorMode == render::ColorMode::Sm && !onGpu) fail("--color-by: only a GPU has SMs");
  const auto program = programOf(options.targets.front(), options);
  const Checked checked = program ? launchOfProgram(*pipeline, *program, options, Deadline(options.timeout))
                                  : checkTarget(*pipeline, options.targets.front(), options, Deadline(options.timeout));
  for (const Finding& finding : checked.report.findings)
    tell(fmt::format("{}: {}", nameOf(finding.severity), finding.title));

  const Launch& launch = checked.run.launch();
  render::PictureOptions picture{
      .dark = options.dark, .title = launch.kernel->name, .subtitle = analysis::launchText(launch)};
  if (options.width != 0) std::tie(picture.width, picture.height) = std::pair(options.width, options.height);

  const render::OffscreenContext context;
  ui::Upload upload;
  if (onGpu) upload.choose(options.forceCopy);
  const render::Content content = ui::contentOf(checked.run, &checked.report);
  render::writePng(render::drawPicture(content, options.view, picture, upload.hook()), options.output);
  if (onGpu && !upload.usesInterop()) tell("copied through the host: " + upload.whyCopy());
  return kClean;
}

}  // namespace gridlens::cli

#include "pipeline/coverage.hpp"

#include <algorithm>
#include <map>

#include "analysis/words.hpp"

namespace gridlens::pipeline {
namespace {

using Resizes = std::map<uint64_t, uint32_t>;  // From an old extent to its new one.

bool dividesEvenly(const Launch& launch, const Shape& shape) {
  const Dim3 size = launch.block.count() == launch.block.x && !launch.kernel->reads(ptx::Special::CtaidY)
                        ? Dim3{static_cast<uint32_t>(shape.size.count()), 1, 1}
                        : shape.size;
  return launch.block.count() > 1 && size.x % launch.block.x == 0 && size.y % launch.block.y == 0 &&
         size.z % launch.block.z == 0;
}

// Macros stay as they are: they size tiles, which must suit the block.
bool isAdjustable(const source::Parameter& parameter) {
  return parameter.isInteger && !parameter.isMacro && parameter.follows.empty() && parameter.value >= 1;
}

// The axis of a buffer whose extent changes with this parameter, preferably of the buffer that the grid fits.
std::optional<int> axisSizedBy(Pipeline& pipeline, const Run& run, const source::Parameter& parameter) {
  source::Settings settings = run.settings;
  const auto& before = run.launch().buffers;
  std::vector<Buffer> after = before;
  try {
    settings.values[parameter.name] = parameter.value == 2 ? "3" : "2";
    after = pipeline.build(run.setup->file, settings)->launch->buffers;
  } catch (const Error&) {
    return std::nullopt;  // A data file or the kernel itself insists on this value.
  }
  std::optional<int> found;
  for (int index = 0; index < std::ssize(before) && index < std::ssize(after); ++index)
    for (int axis = 0; axis < 3; ++axis) {
      const uint32_t extent = before[index].shape.size[axis];
      const bool given = run.settings.shapes.contains(before[index].name) && extent > 1 &&
                         (extent == parameter.value || extent == parameter.value * parameter.value);
      if (given || extent != after[index].shape.size[axis]) {
        if (index == run.setup->fitBuffer) return axis;
        found = 0;
      }
    }
  return found;
}

void resizeShapes(const Resizes& sizes, source::Settings& settings) {
  Resizes all = sizes;
  for (const auto& [one, newOne] : sizes)
    for (const auto& [other, newOther] : sizes) all.try_emplace(one * other, newOne * newOther);
  for (auto& [name, shape] : settings.shapes)
    for (int axis = 0; axis < shape.rank; ++axis)
      if (const auto resized = all.find(shape.size[axis]); resized != all.end()) shape.size[axis] = resized->second;
}

// Data made for one size is of no use at another.
source::Settings withoutFixedData(source::Settings settings) {
  settings.grid.reset();
  settings.expects.clear();
  std::erase_if(settings.inputs, [](const auto& input) { return input.second.kind == source::Input::Kind::File; });
  for (auto& [name, input] : settings.inputs) input.cells.clear();
  return settings;
}

}  // namespace

std::vector<std::string> untestedBy(const Run& run, bool valuesChecked) {
  const Launch& launch = run.launch();
  std::vector<std::string> sentences;
  if (launch.grid.count() == 1)
    sentences.emplace_back("There is only one block, so a mistake with blockIdx or a race between blocks cannot show.");
  if (run.setup->fitBuffer >= 0) {
    const Buffer& fitted = launch.buffers[run.setup->fitBuffer];
    if (dividesEvenly(launch, fitted.shape))
      sentences.push_back(fmt::format("The block divides {} evenly, so a missing guard cannot show.", fitted.name));
    if (fitted.shape.rank == 2 && fitted.shape.size.x == fitted.shape.size.y)
      sentences.push_back(fmt::format("{} is square, so width for height cannot show.", fitted.name));
  }
  if (!valuesChecked) sentences.emplace_back("The values were not checked: there is no expected result.");
  return sentences;
}

std::optional<Trial> tryRaggedSize(Pipeline& pipeline, const Run& run, const RunOptions& options) {
  Run plain = run;
  plain.settings = withoutFixedData(run.settings);
  plain.settings.block = run.launch().block;
  plain.setup = pipeline.build(run.setup->file, plain.settings);

  source::Settings settings = plain.settings;
  Resizes sizes;
  std::vector<std::string> changes;
  for (const source::Parameter& parameter : plain.setup->parameters) {
    const auto axis = isAdjustable(parameter) ? axisSizedBy(pipeline, plain, parameter) : std::nullopt;
    if (!axis) continue;
    // Sizes differ from each other, unless given shapes leave no way to tell equal ones apart.
    const uint32_t side = run.launch().block[*axis];
    auto size = static_cast<uint32_t>((2 + changes.size()) * side + 1 + (side > 4 ? changes.size() : 0));
    const auto [known, isNew] = sizes.try_emplace(static_cast<uint64_t>(parameter.value), size);
    if (!isNew && !settings.shapes.empty()) size = known->second;
    settings.values[parameter.name] = std::to_string(size);
    changes.push_back(fmt::format("{} = {}", parameter.name, size));
  }
  if (changes.empty()) return std::nullopt;
  resizeShapes(sizes, settings);

  Trial trial{.run = pipeline.trace(run.setup->file, settings, options)};
  trial.report = pipeline.diagnose(trial.run, options);
  trial.description =
      fmt::format("{}, in {}", analysis::listed(changes), analysis::counted(trial.run.launch().grid.count(), "block"));
  return trial;
}

}  // namespace gridlens::pipeline

#include "source/plan.hpp"

#include "source/guess.hpp"
#include "source/scope.hpp"
#include "source/text.hpp"

namespace gridlens::source {
namespace {

std::vector<Header::Formula> formulasOf(Dim3 size) {
  return {{std::to_string(size.x)}, {std::to_string(size.y)}, {std::to_string(size.z)}};
}

// -D TILE=8 means the same as setting the header's TILE.
void takeOverDefines(Settings& settings, const Header& header) {
  std::erase_if(settings.defines, [&](const std::string& define) {
    const auto sides = split(define, "=");
    const Header::Parameter* macro = named(header.parameters, sides[0]);
    if (!macro || !macro->isMacro) return false;
    settings.values.emplace(macro->name, sides.size() > 1 ? sides[1] : "1");
    return true;
  });
}

void checkNumbers(const Settings& settings) {
  for (const auto& [name, text] : settings.values)
    if (!parseNumber(text)) fail("{} is set to \"{}\", which is not a number", name, text);
}

// In a file of several kernels, a line may be meant for another.
void checkHeader(Plan& plan) {
  const auto isStray = [&](const std::string& name, int line) {
    if (named(plan.signature.arrays, name)) return false;
    if (plan.chosen.choices.size() > 1) return true;
    throw CompileError(plan.file->path, line,
                       fmt::format("{} has no buffer {}; it has {}", plan.kernel().name, name,
                                   listed(namesOf(plan.signature.arrays))));
  };
  Header& header = plan.header;
  std::erase_if(header.buffers, [&](const Header::Buffer& buffer) { return isStray(buffer.name, buffer.line); });
  std::erase_if(header.expectations,
                [&](const Header::Expectation& expected) { return isStray(expected.buffer, expected.line); });
  if (header.fit && isStray(header.fit.text, header.fit.line)) header.fit = {};
}

void follow(Plan& plan, const Header::Buffer& buffer, const Shape& shape) {
  const int rank = static_cast<int>(buffer.extents.size());
  for (int axis = 0; axis < rank && (rank == 1 || rank >= shape.rank) && (shape.rank > 1 || rank == 1); ++axis) {
    Header::Parameter* size = named(plan.header.parameters, buffer.extents[rank - 1 - axis].text);
    if (size && !size->isMacro)
      plan.settings.values.emplace(size->name, std::to_string(rank == 1 ? shape.size.count() : shape.size[axis]));
  }
}

}  // namespace

const Input& Plan::inputOf(const std::string& buffer) const {
  const auto set = settings.inputs.find(buffer);
  return set != settings.inputs.end() ? set->second : named(header.buffers, buffer)->input;
}

Plan planOf(const KernelFilePtr& file, const Settings& settings, Kernels& kernels) {
  Plan plan{.file = file, .header = file->header, .settings = settings};
  takeOverDefines(plan.settings, plan.header);
  checkNumbers(plan.settings);

  // A macro may follow the block, while a guess at the block needs the compiled kernel.
  const Outline outline(file->text);
  if (file->header.block.empty()) {
    plan.header.block = formulasOf({16, 16});
    const ChosenKernel trial = kernels.choose(*file, outline, plan.header, plan.settings);
    plan.header.block = formulasOf(guessBlock(*trial.kernel, outline, plan.settings));
  }
  plan.chosen = kernels.choose(*file, outline, plan.header, plan.settings);
  plan.signature = signatureOf(plan.kernel());
  checkHeader(plan);
  guessTheRest(plan.header, plan.kernel(), plan.signature, outline, plan.settings);
  return plan;
}

void checkSettings(const Plan& plan) {
  const auto check = [&](const auto& set, const auto& known, std::string_view what) {
    for (const auto& [name, value] : set)
      if (!named(known, name))
        fail("{} has no {} \"{}\"; it has {}", plan.kernel().name, what, name, listed(namesOf(known)));
  };
  check(plan.settings.values, plan.header.parameters, "parameter");
  check(plan.settings.shapes, plan.signature.arrays, "buffer");
  check(plan.settings.inputs, plan.signature.arrays, "buffer");
  check(plan.settings.expects, plan.signature.arrays, "buffer");
}

void followShapes(Plan& plan, Inputs& inputs) {
  std::map<std::string, Shape>& shapes = plan.settings.shapes;
  for (const Signature::Array& array : plan.signature.arrays) {
    const Header::Buffer& buffer = *named(plan.header.buffers, array.name);
    const Input& input = plan.inputOf(array.name);
    if (input.kind == Input::Kind::File && !array.variable)
      shapes.emplace(array.name, inputs.file(input.path, array.element).shape);
    // A shape that overrules the header is an experiment, such as a buffer too small: the arguments stay.
    if (shapes.contains(array.name) && (buffer.line == 0 || input.kind == Input::Kind::File))
      follow(plan, buffer, shapes[array.name]);
  }
  for (const auto& [name, path] : plan.settings.expects) {
    const Signature::Array& array = *named(plan.signature.arrays, name);
    const Header::Buffer& buffer = *named(plan.header.buffers, name);
    if (buffer.line != 0 || array.variable) continue;
    follow(plan, buffer, shapes.emplace(name, inputs.file(path, array.element).shape).first->second);
  }
}

}  // namespace gridlens::source

#include "scene/pins.hpp"

#include <algorithm>
#include <cmath>

#include "source/numbers.hpp"
#include "source/scope.hpp"

namespace gridlens::scene {
namespace {

template <class Value, class Set>
void forEachChanged(const std::map<std::string, Value>& saved, const std::map<std::string, Value>& now, Set set) {
  for (const auto& [name, value] : saved)
    if (now.contains(name) && now.at(name) != value) set(name, value);
}

}  // namespace

Pins pinsOf(const source::Setup& setup) {
  const Launch& launch = *setup.launch;
  Pins pins{launch.kernel->name, launch.grid, launch.block, launch.dynamicSharedBytes};
  for (const source::Parameter& parameter : setup.parameters)
    if (std::isfinite(parameter.value)) pins.values[parameter.name] = parameter.value;
  for (size_t i = 0; i < launch.buffers.size(); ++i) {
    pins.shapes[launch.buffers[i].name] = launch.buffers[i].shape;
    if (setup.inputs[i].kind != source::Input::Kind::File) pins.inputs[launch.buffers[i].name] = setup.inputs[i];
  }
  return pins;
}

source::Settings pinned(source::Settings settings, const Pins& pins, const source::Setup& setup) {
  const Pins now = pinsOf(setup);
  if (now.kernel != pins.kernel && std::ranges::count(setup.kernels, pins.kernel) != 0) {
    settings.kernel = pins.kernel;
    return settings;
  }
  const source::Settings before = settings;
  if (now.block != pins.block) settings.block = pins.block;
  forEachChanged(pins.values, now.values, [&](const std::string& name, double value) {
    // A scene may hold a size that was guessed for a bool in a struct.
    const source::Parameter& parameter = *source::named(setup.parameters, name);
    const bool isSwitch = parameter.isInteger && parameter.low == 0 && parameter.high == 1;
    settings.values[name] = source::numberText(isSwitch ? std::min(value, 1.0) : value);
  });
  forEachChanged(pins.inputs, now.inputs,
                 [&](const std::string& name, const source::Input& input) { settings.inputs[name] = input; });
  if (settings != before) return settings;  // The rest follows from these.
  forEachChanged(pins.shapes, now.shapes, [&](const std::string& name, Shape shape) { settings.shapes[name] = shape; });
  if (now.grid != pins.grid) settings.grid = pins.grid;
  if (now.sharedBytes != pins.sharedBytes) settings.sharedBytes = pins.sharedBytes;
  return settings;
}

}  // namespace gridlens::scene

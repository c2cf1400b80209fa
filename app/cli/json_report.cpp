#include "cli/json_report.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace gridlens::cli {
namespace {

using Json = nlohmann::ordered_json;
constexpr int kVersion = 1;

// In ASCII, so that nothing in it can drive a terminal; a path need not be UTF-8.
std::string lineOf(const Json& json) { return json.dump(-1, ' ', true, Json::error_handler_t::replace); }

Json jsonOf(Dim3 size) { return {size.x, size.y, size.z}; }

Json jsonOf(const ArrayTrace& array, bool undefined) {
  Json shape = Json::array();
  for (int axis = array.shape.rank - 1; axis >= 0; --axis) shape.push_back(array.shape.size[axis]);
  return {{"name", array.name},
          {"type", array.type.name},
          {"shape", shape},
          {"written", array.written},
          {"multiple_writers", array.multipleWriters},
          {"undefined", undefined}};
}

Json launchJson(const Checked& checked) {
  const Launch& launch = checked.run.launch();
  const Trace& trace = *checked.run.trace;
  Json buffers = Json::array();
  for (int index = 0; index < std::ssize(launch.buffers); ++index)
    buffers.push_back(jsonOf(trace.arrays[index], std::ranges::count(checked.report.undefinedArrays, index) != 0));
  return {{"kernel", launch.kernel->name},  {"grid", jsonOf(launch.grid)}, {"block", jsonOf(launch.block)},
          {"trace_ms", trace.milliseconds}, {"buffers", buffers},          {"accesses", Json::array()},
          {"output", trace.output}};
}

Json jsonOf(const Finding& finding) {
  return {{"kind", nameOf(finding.kind)},
          {"severity", nameOf(finding.severity)},
          {"launch", 0},
          {"space", finding.space ? Json(nameOfSpace(*finding.space)) : Json()},
          {"buffer", finding.buffer.empty() ? Json() : Json(finding.buffer)},
          {"file", finding.file},
          {"lines", finding.lines},
          {"elements", finding.elements.size()},
          {"message", finding.title + (finding.explanation.empty() ? "." : ". " + finding.explanation)}};
}

}  // namespace

std::string jsonOf(const std::string& target, const Checked& checked) {
  Json findings = Json::array();
  for (const Finding& finding : checked.report.findings) findings.push_back(jsonOf(finding));
  return lineOf({{"version", kVersion},
                 {"target", target},
                 {"engine", checked.run.trace->engine == EngineKind::Gpu ? "gpu" : "cpu"},
                 {"launches", Json::array({launchJson(checked)})},
                 {"broken_constraints", checked.run.setup->brokenConstraints},
                 {"findings", findings},
                 {"untested", checked.report.untested}});
}

std::string jsonOfFailure(const std::string& target, const std::string& cause) {
  return lineOf({{"version", kVersion}, {"target", target}, {"error", cause}});
}

}  // namespace gridlens::cli

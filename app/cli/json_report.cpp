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

Json jsonOf(const std::vector<analysis::AccessSummary>& accesses) {
  Json all = Json::array();
  for (const analysis::AccessSummary& access : accesses) {
    const analysis::Request& worst = access.worst;
    all.push_back({{"line", worst.line},
                   {"buffer", access.buffer},
                   {"space", worst.isShared ? "shared" : "global"},
                   {"op", analysis::nameOf(worst.op)},
                   {worst.isShared ? "bank_ways" : "sectors", worst.figure()}});
  }
  return all;
}

Json launchJson(const Checked& checked) {
  const Launch& launch = checked.run.launch();
  const Trace& trace = *checked.run.trace;
  Json buffers = Json::array();
  for (int index = 0; index < std::ssize(launch.buffers); ++index)
    buffers.push_back(jsonOf(trace.arrays[index], std::ranges::count(checked.report.undefinedArrays, index) != 0));
  return {
      {"kernel", launch.kernel->name},  {"grid", jsonOf(launch.grid)}, {"block", jsonOf(launch.block)},
      {"trace_ms", trace.milliseconds}, {"buffers", buffers},          {"accesses", jsonOf(checked.report.accesses)},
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

Json launchJson(const program::Result& result, const program::Result::Entry& entry) {
  const program::Summary& summary = *entry.summary;
  const program::Row& row = result.rows[summary.row];
  Json buffers = Json::array();
  for (const program::Summary::Use& use : summary.buffers) {
    ArrayTrace array{use.array};
    array.written = use.written;
    array.multipleWriters = use.multipleWriters;
    buffers.push_back(jsonOf(array, use.undefined));
  }
  return {{"kernel", row.launch->kernel->name},
          {"grid", jsonOf(summary.grid)},
          {"block", jsonOf(summary.block)},
          {"trace_ms", entry.milliseconds},
          {"buffers", buffers},
          {"accesses", jsonOf(summary.accesses)},
          {"file", row.site.file},
          {"line", row.site.line}};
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

std::string jsonOf(const std::string& target, const program::Result& result, EngineKind engine) {
  Json launches = Json::array(), findings = Json::array();
  for (const program::Result::Entry& entry : result.launches) launches.push_back(launchJson(result, entry));
  for (const program::ProgramFinding& finding : result.findings) {
    findings.push_back(jsonOf(static_cast<const Finding&>(finding)));
    findings.back()["launch"] = finding.launch ? Json(*finding.launch) : Json();
    findings.back()["repeats"] = finding.repeats;
  }
  return lineOf({{"version", kVersion},
                 {"target", target},
                 {"engine", engine == EngineKind::Gpu ? "gpu" : "cpu"},
                 {"launches", launches},
                 {"findings", findings},
                 {"program",
                  {{"exit_code", result.exitCode},
                   {"stdout", result.output},
                   {"stderr", result.errorOutput},
                   {"crash", result.cause.empty() ? Json() : Json(result.cause)},
                   {"clean", result.isClean()},
                   {"remarks", result.remarks}}}});
}

std::string jsonOfFailure(const std::string& target, const std::string& cause) {
  return lineOf({{"version", kVersion}, {"target", target}, {"error", cause}});
}

}  // namespace gridlens::cli

#pragma once

#include "pipeline/fixes.hpp"
#include "pipeline/pipeline.hpp"
#include "ui/state/document.hpp"
#include "ui/state/inspection.hpp"
#include "ui/state/worker.hpp"

namespace gridlens::ui {

struct EngineInfo {
  EngineKind kind = EngineKind::Cpu;
  std::string device;
  std::string whyNotGpu;
};

// Why a job could not be done.
struct Problem {
  std::string message;
  std::vector<source::Diagnostic> diagnostics;  // If the text is at fault.
};

Problem problemOf(const std::exception_ptr& thrown);

// What has come back so far. Each part stays until a newer one replaces it, so that nothing flickers.
struct Results {
  std::optional<EngineInfo> engine;
  std::shared_ptr<const source::Setup> setup;  // May be ahead of `run`.
  std::vector<std::string> ignored;            // Names in the settings that this kernel does not have.
  std::optional<pipeline::Run> run;
  std::optional<Problem> problem;  // With one, `run` is stale.
  std::optional<pipeline::Report> report;
  bool reportIsOfRun = false;
  std::string textOfRun, textOfReport;  // As the document had it.
  std::optional<pipeline::Fix> fix;
  std::optional<Inspection> inspection;
  uint64_t pictures = 0;  // Rises whenever `run` or its marks change.
};

struct Captured;

struct Request {
  std::string path;
  Work work;
  bool countReads = false;
  std::shared_ptr<const Captured> captured;  // Set for a launch of a program; nothing is compiled then.
  bool operator==(const Request&) const = default;
};

// Runs the pipeline in the background: the picture, then the findings, then a fix.
class Runner {
 public:
  using TrialDone = std::function<void(const std::string& description, const std::optional<source::Settings>&)>;

  Runner(pipeline::EngineChoice choice, std::function<void()> wake);

  // Cancels everything that is under way. Needs Results::engine.
  void launch(const Request& request, bool fetchPlanes);
  void inspect(const std::optional<Question>& question);
  void tryRaggedSize(TrialDone done);
  void forget();  // When another document is opened.

  void deliver() { worker_.deliver(); }
  const Results& results() const { return results_; }
  std::optional<Worker::Activity> activity() const { return worker_.activity(); }

 private:
  void cancelAll();
  void post(Job job, Worker::Task task);
  void trace(const Request& request, bool fetchPlanes, RunOptions options, const Worker::Send& send);
  void diagnose(const std::shared_ptr<const Captured>& captured);
  void findFix();

  Results results_;
  std::optional<Question> question_;
  std::optional<pipeline::Pipeline> pipeline_;  // Only the worker's thread uses it.
  Worker worker_;
};

}  // namespace gridlens::ui

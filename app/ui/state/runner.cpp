#include "ui/state/runner.hpp"

#include <algorithm>

#include "analysis/findings.hpp"
#include "pipeline/coverage.hpp"
#include "program/rerun.hpp"
#include "ui/program/captured.hpp"

namespace gridlens::ui {

Problem problemOf(const std::exception_ptr& thrown) {
  try {
    std::rethrow_exception(thrown);
  } catch (const source::CompileError& error) {
    return {error.what(), error.diagnostics()};
  } catch (const std::bad_alloc&) {
    return {"there is not enough memory for this launch", {}};
  } catch (const std::exception& error) {
    return {error.what(), {}};
  }
}

namespace {

// So that the window's thread finds the copies made.
void fetch(const Trace& trace) {
  std::vector<PlanePtr> planes{trace.threads, trace.blocks};
  for (const ArrayTrace& array : trace.arrays)
    planes.insert(planes.end(), {array.values, array.lowest, array.highest, array.writes, array.reads});
  for (const PlanePtr& plane : planes)
    if (plane) plane->host();
}

template <class Map, class Known>
void keepKnown(Map& map, const Known& known, std::vector<std::string>& dropped) {
  std::erase_if(map, [&](const auto& entry) {
    if (std::ranges::any_of(known, [&](const auto& one) { return one.name == entry.first; })) return false;
    dropped.push_back(entry.first);
    return true;
  });
}

// An edit may rename what the settings name. Drops those settings, and returns their names.
std::vector<std::string> dropUnknownNames(pipeline::Pipeline& pipeline, const source::KernelFilePtr& file,
                                          source::Settings& settings) {
  std::vector<std::string> dropped;
  source::Settings bare{.defines = settings.defines, .includeFolders = settings.includeFolders};
  auto setup = pipeline.build(file, bare);
  const auto named = [&](const std::string& kernel) {
    return kernel.substr(0, kernel.find('<')) == settings.kernel.substr(0, settings.kernel.find('<'));
  };
  if (!settings.kernel.empty() && std::ranges::none_of(setup->kernels, named))
    dropped.push_back(std::exchange(settings.kernel, {}));
  bare.kernel = settings.kernel;
  setup = pipeline.build(file, bare);
  keepKnown(settings.values, setup->parameters, dropped);
  keepKnown(settings.shapes, setup->launch->buffers, dropped);
  keepKnown(settings.inputs, setup->launch->buffers, dropped);
  keepKnown(settings.expects, setup->launch->buffers, dropped);
  return dropped;
}

}  // namespace

Runner::Runner(pipeline::EngineChoice choice, std::function<void()> wake) : worker_(std::move(wake)) {
  post(Job::Start, [this, choice](const RunOptions&, const Worker::Send& send) {
    pipeline_.emplace(choice);
    const EngineInfo info{pipeline_->engine().kind(), pipeline_->engine().device(), pipeline_->whyNotGpu()};
    send([this, info] { results_.engine = info; });
  });
}

void Runner::post(Job job, Worker::Task task) {
  worker_.post(job, std::move(task), [this, job](const std::exception_ptr& thrown) {
    if (job == Job::Inspect)
      results_.inspection = Inspection{.question = *question_, .problem = problemOf(thrown).message};
    else if (job != Job::Fix)  // A fix is only an offer.
      results_.problem = problemOf(thrown);
  });
}

void Runner::cancelAll() {
  for (const Job job : {Job::Fix, Job::Trial, Job::Inspect, Job::Findings, Job::Trace}) worker_.cancel(job);
  results_.fix.reset();
}

void Runner::forget() {
  cancelAll();
  if (results_.engine) results_ = {.engine = results_.engine, .pictures = results_.pictures};
}

void Runner::launch(const Request& request, bool fetchPlanes) {
  cancelAll();
  post(Job::Trace,
       [=, this](const RunOptions& options, const Worker::Send& send) { trace(request, fetchPlanes, options, send); });
}

void Runner::trace(const Request& request, bool fetchPlanes, RunOptions options, const Worker::Send& send) {
  const source::KernelFilePtr file = source::kernelFileFromText(request.work.text, request.path);
  source::Settings settings = request.work.settings;
  std::shared_ptr<const source::Setup> setup;
  std::vector<std::string> ignored;
  try {
    setup = request.captured ? program::setupOf(request.captured->row, settings) : pipeline_->build(file, settings);
  } catch (const source::CompileError&) {
    throw;
  } catch (const Error&) {
    if (request.captured) throw;
    ignored = dropUnknownNames(*pipeline_, file, settings);
    if (ignored.empty()) throw;
    setup = pipeline_->build(file, settings);
  }
  send([=, this] {
    results_.setup = setup;
    results_.ignored = ignored;
  });
  options.countReads = request.countReads;
  const pipeline::Run run = pipeline_->trace(setup, settings, options);
  if (fetchPlanes) fetch(*run.trace);
  send([this, run, text = request.work.text, captured = request.captured] {
    results_.run = run;
    results_.textOfRun = text;
    results_.problem.reset();
    results_.reportIsOfRun = false;
    ++results_.pictures;
    diagnose(captured);
    inspect(std::exchange(question_, {}));
  });
}

void Runner::diagnose(const std::shared_ptr<const Captured>& captured) {
  post(Job::Findings, [this, captured, run = *results_.run](const RunOptions& options, const Worker::Send& send) {
    pipeline::Report report =
        captured ? reportOf(*captured, *pipeline_, run, options) : pipeline_->diagnose(run, options);
    report.accesses = pipeline::judgeAccesses(run.launch(), *run.trace, 0, report.findings, options.stop);
    send([this, captured, report] {
      results_.report = report;
      results_.reportIsOfRun = true;
      results_.textOfReport = results_.textOfRun;
      if (analysis::isClean(report.findings)) return;
      ++results_.pictures;
      if (!captured) findFix();
    });
  });
}

void Runner::findFix() {
  post(Job::Fix,
       [this, run = *results_.run, report = *results_.report](const RunOptions& options, const Worker::Send& send) {
         send([this, fix = pipeline::findFix(*pipeline_, run, report, options)] { results_.fix = fix; });
       });
}

void Runner::inspect(const std::optional<Question>& question) {
  if (std::exchange(question_, question) == question) return;
  if (!question || !results_.run || question->array >= std::ssize(results_.run->trace->arrays)) {
    worker_.cancel(Job::Inspect);
    results_.inspection.reset();
    return;
  }
  post(Job::Inspect, [=, this, run = *results_.run](const RunOptions& options, const Worker::Send& send) {
    send([this, found = inspectionOf(pipeline_->engine(), run, *question, options)] { results_.inspection = found; });
  });
}

void Runner::tryRaggedSize(TrialDone done) {
  post(Job::Trial, [this, done = std::move(done), run = *results_.run](const RunOptions& options,
                                                                       const Worker::Send& send) {
    if (const auto trial = pipeline::tryRaggedSize(*pipeline_, run, options))
      send([done, description = trial->description, settings = trial->run.settings] { done(description, settings); });
    else
      send([done] { done("", std::nullopt); });
  });
}

}  // namespace gridlens::ui

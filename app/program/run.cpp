#include <algorithm>
#include <cstring>

#include "base/error.hpp"
#include "program/server.hpp"
#include "source/text.hpp"

namespace gridlens::program {
namespace {

using Ending = Result::Ending;

void append(std::string& kept, std::string_view text) { kept += text.substr(0, kMaxOutputBytes - kept.size()); }

// What the program says and is told. It is written on the process's own thread, so it stays apart from the Result.
struct Transcript {
  std::string output, errorOutput, input;

  Callbacks recording(const Callbacks& given) {
    Callbacks callbacks{.stop = given.stop};
    callbacks.output = [&](std::string_view text, bool isError) {
      append(isError ? errorOutput : output, text);
      if (given.output) given.output(text, isError);
    };
    if (given.input)
      callbacks.input = [&] {
        auto more = given.input();
        append(input, more.value_or(""));
        return more;
      };
    return callbacks;
  }
};

Process::Options optionsFor(const Executable& executable) {
  Process::Options options{.command = {executable.path()},
                           .name = std::filesystem::path(executable.program.files.front()->path).replace_extension()};
  options.command.insert(options.command.end(), executable.program.arguments.begin(),
                         executable.program.arguments.end());
  return options;
}

// Whatever goes wrong on our side ends the run, and what it has shown stays.
template <class Work>
void guarded(Result& result, Work work) {
  try {
    work();
  } catch (const Cancelled&) {
    result.ending = Ending::Stopped;
  } catch (const std::exception& error) {
    result.ending = Ending::Refused;
    result.cause = dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what();
  }
}

void noteExit(Result& result, Process::Exit exit, bool wasStopped, const std::optional<HostLine>& line,
              const std::string& file) {
  result.exitCode = exit.code;
  if (result.ending != Ending::Exited || exit.signal == 0) return;
  result.ending = wasStopped ? Ending::Stopped : Ending::Crashed;
  if (wasStopped) return;
  result.cause = source::lowered(strsignal(exit.signal));
  if (line && line->line != 0) result.cause += " on " + HostCode::lineText(*line, file);
}

}  // namespace

bool Result::isClean() const {
  return launchCount != 0 && ending == Ending::Exited && exitCode == 0 &&
         std::ranges::all_of(findings, [](const Finding& finding) { return finding.severity == Severity::Note; });
}

Result run(const Executable& executable, Engine& engine, const Callbacks& callbacks) {
  auto [ours, theirs] = socketPair();
  State state(executable, engine, callbacks, std::move(ours));
  Result& result = state.result;
  Transcript transcript;
  Process::Options options = optionsFor(executable);
  options.descriptors = {{protocol::kSocket, theirs.get()}, {protocol::kSharedMemory, state.memory.sharedDescriptor()}};
  options.callbacks = transcript.recording(callbacks);
  Process process(std::move(options));
  theirs = {};

  Server server(state);
  guarded(result, [&] { server.serve(); });
  if (result.ending != Ending::Exited) process.kill();
  const Process::Exit exit = process.wait();
  noteExit(result, exit, callbacks.stop.stop_requested(), server.crashLine(), executable.program.files.front()->path);
  guarded(result, [&] { server.finish(); });

  if (transcript.output.size() == kMaxOutputBytes)
    result.remarks.push_back(fmt::format("Only the first {} MiB of the output are kept.", kMaxOutputBytes >> 20));
  result.output = std::move(transcript.output);
  result.errorOutput = std::move(transcript.errorOutput);
  result.input = std::move(transcript.input);
  state.journal.announce();
  return std::move(result);
}

}  // namespace gridlens::program

#pragma once

#include "program/host_code.hpp"
#include "program/journal.hpp"
#include "program/memory.hpp"
#include "program/modules.hpp"

namespace gridlens::program {

// What the parts of the stand-in runtime's far side share during one run.
struct State {
  State(const Executable& executable, Engine& chosen, const Callbacks& given, Descriptor socket)
      : settings(executable.program.settings),
        engine(chosen),
        callbacks(given),
        link(std::move(socket)),
        memory(link),
        code(executable),
        modules(executable, code, memory),
        journal(result, given) {}

  RunOptions runOptions() const { return {.stop = callbacks.stop, .progress = callbacks.progress}; }

  const source::Settings& settings;
  Engine& engine;
  const Callbacks& callbacks;
  Result result;
  Link link;
  Memory memory;
  HostCode code;
  Modules modules;
  Journal journal;
};

}  // namespace gridlens::program

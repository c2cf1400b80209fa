#pragma once

#include <gmock/gmock.h>

#include "program/program.hpp"

namespace gridlens::test {

// tests/program, or the folder that GRIDLENS_PROGRAM_TESTS names where the tests run on another machine.
std::string testFolder();

Engine& cpuEngine();

program::Program programOf(std::string_view text, const std::string& path = "test.cu");
program::Result runOn(Engine& engine, const program::Program& program, program::Callbacks callbacks = {});

// A compilation takes seconds, so the programs in programs/ each hold many scenes, and their argument picks one.
program::Program sceneOf(const std::string& file, const std::string& scene);
program::Result runScene(const std::string& file, const std::string& scene, const program::Callbacks& callbacks = {});

// The line of that file which ends in the comment `// mark`.
int lineOf(const std::string& file, const std::string& mark);

// "kind: title. explanation" for each error and warning.
std::vector<std::string> messagesOf(const program::Result& result);

}  // namespace gridlens::test

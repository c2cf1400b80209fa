#pragma once

#include <unordered_map>

#include "ptx/lexer.hpp"
#include "ptx/module.hpp"

namespace gridlens::ptx {

// What the names of one scope stand for. The keys point into the PTX text.
using Names = std::unordered_map<std::string_view, Operand>;

// True at the state space that starts the declaration of a variable.
bool atVariable(const Lexer& lexer);

// Reads one declaration, up to its `;` or `,`, adds it to `module` and `scope`, and gives its index.
int32_t parseVariable(Lexer& lexer, Module& module, Names& scope, const Names& globals);

// Reads the instructions of `function`, from after its `{`.
void parseBody(Lexer& lexer, Module& module, Function& function, const Names& parameters, const Names& globals);

}  // namespace gridlens::ptx

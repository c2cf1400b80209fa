#pragma once

#include <string>
#include <vector>

#include "ptx/opcode.hpp"

// The inputs on which each instruction form is compared with a GPU. Changing them calls for a new recording.
namespace gridlens::test {

using Column = std::vector<uint64_t>;

// lop3 takes its truth table as a constant. This one tells its three sources apart.
constexpr uint64_t kTruthTable = 0xca;

struct Form {
  ptx::Opcode opcode;
  size_t sources = 0;

  bool isApproximate() const { return opcode.has("approx") || opcode.has("full"); }
};

// Every form that the CPU engine accepts, in alphabetical order.
std::vector<Form> allForms();

// A column for each source, then the carry flag if the form has one: combinations of edge values, then random ones.
std::vector<Column> inputsOf(const Form& form);

// The results, then the carry flags if the form has them.
Column computeOnCpu(const Form& form, const std::vector<Column>& inputs);

// What a recording keeps: the results of an approximate form, and a hash of those of an exact one.
Column summaryOf(const Form& form, const Column& results);

}  // namespace gridlens::test

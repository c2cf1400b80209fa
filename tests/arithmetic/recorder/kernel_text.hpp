#pragma once

#include "arithmetic/recorder/cases.hpp"

namespace gridlens::test {

// A PTX module whose kernel `record(inputs, results)` runs the form once in each block. Both are columns of 64-bit
// words, one after another, laid out as for computeOnCpu.
std::string kernelText(const Form& form);

}  // namespace gridlens::test

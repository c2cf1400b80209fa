#pragma once

// One function for each kind of finding. Each adds what it finds.

#include "analysis/evidence.hpp"

namespace gridlens::analysis {

using Findings = std::vector<Finding>;

void checkLaunch(const Evidence& evidence, Findings& findings);
void checkLoops(const Evidence& evidence, Findings& findings);
void checkBarriers(const Evidence& evidence, Findings& findings);
void checkAssertions(const Evidence& evidence, Findings& findings);
void checkPointers(const Evidence& evidence, Findings& findings);
void checkAlignment(const Evidence& evidence, Findings& findings);
void checkBounds(const Evidence& evidence, Findings& findings);
void checkRaces(const Evidence& evidence, Findings& findings);
void checkInitialisation(const Evidence& evidence, Findings& findings);
void checkUnwritten(const Evidence& evidence, Findings& findings);

// These two read the findings before them.
void checkValues(const Evidence& evidence, Findings& findings);
void checkIdleThreads(const Evidence& evidence, Findings& findings);

}  // namespace gridlens::analysis

#pragma once

#include "model/plan.hpp"

namespace gridlens {

// Follows pointers from the arguments and symbols through the registers, and fills `arrays` and `array` of each site.
void findArraysOfSites(const Launch& launch, Plan& plan);

}  // namespace gridlens

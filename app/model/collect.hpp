#pragma once

#include "model/plan.hpp"

namespace gridlens {

// The tables of a RunState.
struct Records {
  PlanePtr counters;
  PlanePtr marks;
  PlanePtr faults;
  PlanePtr watched;
  PlanePtr prints;
};

// Completes a Trace that has its planes. Throws Error if the run passed one of our limits.
void collect(const Launch& launch, const Plan& plan, const Counters& counters, const Records& records, Trace& trace);

}  // namespace gridlens

// A seeded yes or no.
#pragma once

#include "kernel/parameters.h"
#include "kernel/random.h"

namespace secnvm {

inline bool happens(Fraction chance, Random& random) {
  return random.below(Fraction::whole) < chance.millionths;
}

}  // namespace secnvm

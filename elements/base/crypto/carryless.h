// Multiplication of polynomials over GF(2), with the bits of a word as coefficients.
#pragma once

#include <cstdint>

namespace secnvm {

using Wide = __uint128_t;

// By the CPU's own instruction on an x86-64 that has it, and otherwise as below.
Wide carryless_product(uint64_t a, uint64_t b);
Wide portable_carryless_product(uint64_t a, uint64_t b);

// Bits 64 to 191 of the 256. Each depends on at least 64 bits of both factors.
Wide truncated_carryless_product(Wide a, Wide b);

// The remainder by x^64 + x^4 + x^3 + x + 1, which makes a product one in GF(2^64).
uint64_t reduced(Wide product);

}  // namespace secnvm

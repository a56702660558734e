#include "crypto/carryless.h"

#ifdef __x86_64__
#include <wmmintrin.h>

#include <cstring>
#endif

namespace secnvm {
namespace {

uint64_t low(Wide value) { return static_cast<uint64_t>(value); }
uint64_t high(Wide value) { return static_cast<uint64_t>(value >> 64U); }

#ifdef __x86_64__
__attribute__((target("pclmul"))) Wide product_by_instruction(uint64_t a, uint64_t b) {
  const __m128i result = _mm_clmulepi64_si128(_mm_cvtsi64_si128(static_cast<int64_t>(a)),
                                              _mm_cvtsi64_si128(static_cast<int64_t>(b)), 0);
  Wide product = 0;
  std::memcpy(&product, &result, sizeof product);
  return product;
}
#endif

}  // namespace

Wide portable_carryless_product(uint64_t a, uint64_t b) {
  Wide product = 0;
  for (; b != 0; b &= b - 1) product ^= Wide{a} << __builtin_ctzll(b);
  return product;
}

Wide carryless_product(uint64_t a, uint64_t b) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("pclmul")) return product_by_instruction(a, b);
#endif
  return portable_carryless_product(a, b);
}

Wide truncated_carryless_product(Wide a, Wide b) {
  return carryless_product(low(a), low(b)) >> 64U ^ carryless_product(low(a), high(b)) ^
         carryless_product(high(a), low(b)) ^ carryless_product(high(a), high(b)) << 64U;
}

uint64_t reduced(Wide product) {
  constexpr uint64_t x_to_the_64 = 0b11011;
  const Wide folded = carryless_product(high(product), x_to_the_64);
  return low(product ^ folded ^ carryless_product(high(folded), x_to_the_64));
}

}  // namespace secnvm

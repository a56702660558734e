// The cryptography that a piece of work takes in hardware, and its energy. The defaults are those
// of SecureLoop's fully pipelined AES-GCM engine (docs/studies.md), from the artifact at
// github.com/kyungmi-lee/SecureLoop-MICRO2023Artifact. A hash is assumed to be a GMAC on that
// engine, which is four products and one AES.
#pragma once

#include "energy/parts.h"
#include "policies/section.h"

namespace secnvm {

inline const Energy aes_energy{policy_section, "aes.energy", "165.12pJ",
                               "0fJ",          "1uJ",        "One call of AES, on 16 bytes."};
inline const Energy hash_energy{policy_section, "hash.energy", "395.92pJ",
                                "0fJ",          "1uJ",         "A MAC or a hash of 64 bytes."};
inline const Energy product_energy{
    policy_section, "carryless.energy",
    "57.7pJ",       "0fJ",
    "1uJ",          "A carry-less product of 16 bytes, in a memoized pad or a dot-product MAC."};

struct CryptoWork {
  uint64_t aes_calls = 0;  // Of 16 bytes.
  uint64_t hashes = 0;     // Of 64 bytes.
  uint64_t products = 0;   // Of 16 bytes.

  static CryptoWork hash_of(size_t bytes) { return {0, (bytes + 63) / 64}; }

  CryptoWork operator+(const CryptoWork& other) const {
    return {aes_calls + other.aes_calls, hashes + other.hashes, products + other.products};
  }
};

// Priced once, so that charging it takes two additions. It reads only the keys that it needs.
class CryptoCost {
 public:
  CryptoCost(const Settings& settings, const CryptoWork& work) {
    const auto price = [&](uint64_t count, const Energy& each) {
      return count > 0 ? count * each(settings) : 0;
    };
    aes_ = price(work.aes_calls, aes_energy);
    hashing_ = price(work.hashes, hash_energy) + price(work.products, product_energy);
  }

  void charge(Statistics& statistics, uint64_t times = 1) const {
    statistics.add(energy::aes, times * aes_);
    statistics.add(energy::hashing, times * hashing_);
  }

 private:
  uint64_t aes_;
  uint64_t hashing_;
};

}  // namespace secnvm

// SipHash-2-4 with a 64-bit result, from OpenSSL.
#pragma once

#include <initializer_list>
#include <memory>

#include "crypto/keys.h"

namespace secnvm {

class KeyedHash {
 public:
  explicit KeyedHash(const Key& key);

  // The hash of the `context` words, little-endian, followed by the bytes.
  uint64_t operator()(std::initializer_list<uint64_t> context, const uint8_t* bytes,
                      size_t size) const;

  // Never zero, for places where zero means "empty" or "never written".
  uint64_t nonzero(std::initializer_list<uint64_t> context, const uint8_t* bytes,
                   size_t size) const {
    return std::max<uint64_t>((*this)(context, bytes, size), 1);
  }

 private:
  struct Provider;

  const Provider* provider_;
  Key key_;
  std::unique_ptr<void, void (*)(void*)> state_;
};

}  // namespace secnvm

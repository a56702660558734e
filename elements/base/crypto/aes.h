// AES-128, from OpenSSL.
#pragma once

#include <openssl/types.h>

#include <memory>

#include "crypto/keys.h"

namespace secnvm {

class Aes {
 public:
  static constexpr size_t block_bytes = 16;

  explicit Aes(const Key& key);

  // Encrypts each 16 bytes by themselves, in place.
  void encrypt(uint8_t* bytes, size_t size) const;

 private:
  std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> context_;
};

}  // namespace secnvm

#include "crypto/aes.h"

#include <openssl/evp.h>

#include "crypto/openssl_context.h"

namespace secnvm {

Aes::Aes(const Key& key) : context_(EVP_CIPHER_CTX_new(), &EVP_CIPHER_CTX_free) {
  // Finding a cipher by its name takes far longer than setting a key.
  static const EVP_CIPHER* const cipher =
      EVP_CIPHER_fetch(openssl_context(), "AES-128-ECB", nullptr);
  ensure(EVP_EncryptInit_ex(context_.get(), cipher, nullptr, key.data(), nullptr) == 1,
         "OpenSSL provides AES-128");
}

void Aes::encrypt(uint8_t* bytes, size_t size) const {
  int done = 0;
  EVP_EncryptUpdate(context_.get(), bytes, &done, bytes, static_cast<int>(size));
  ensure(static_cast<size_t>(done) == size, "OpenSSL encrypts whole AES blocks");
}

}  // namespace secnvm

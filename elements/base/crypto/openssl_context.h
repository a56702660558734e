// Where AES and SipHash are fetched from.
#pragma once

#include <openssl/crypto.h>

namespace secnvm {

// A context of our own reads no configuration file. The system's may allow only FIPS algorithms,
// which SipHash is not, and a simulator's keys protect nothing.
inline OSSL_LIB_CTX* openssl_context() {
  static OSSL_LIB_CTX* const context = OSSL_LIB_CTX_new();
  return context;
}

}  // namespace secnvm

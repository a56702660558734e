#include "crypto/keyed_hash.h"

#include <openssl/core_dispatch.h>
#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/provider.h>

#include <string_view>

#include "crypto/openssl_context.h"

namespace secnvm {

// This calls the functions of the provider that EVP_MAC would call. EVP_MAC looks the result's size
// up by name at every call, and so takes 1.4 times the instructions to hash a 64-byte block
// (callgrind, OpenSSL 3.0).
struct KeyedHash::Provider {
  Provider() : algorithm(EVP_MAC_fetch(openssl_context(), "SIPHASH", nullptr), &EVP_MAC_free) {
    ensure(algorithm != nullptr, "OpenSSL provides SipHash");
    const OSSL_PROVIDER* provider = EVP_MAC_get0_provider(algorithm.get());
    context = OSSL_PROVIDER_get0_provider_ctx(provider);
    int no_cache = 0;
    const OSSL_ALGORITHM* macs = OSSL_PROVIDER_query_operation(provider, OSSL_OP_MAC, &no_cache);
    for (const OSSL_ALGORITHM* mac = macs; mac->algorithm_names != nullptr; ++mac) {
      if (std::string_view(mac->algorithm_names).find("SIPHASH") == 0) take(mac->implementation);
    }
    OSSL_PROVIDER_unquery_operation(provider, OSSL_OP_MAC, macs);
    ensure(create && destroy && configure && init && update && final,
           "OpenSSL's SipHash has all the functions of a MAC");
  }

  void take(const OSSL_DISPATCH* function) {
    for (; function->function_id != 0; ++function) {
      const int id = function->function_id;
      if (id == OSSL_FUNC_MAC_NEWCTX) create = OSSL_FUNC_mac_newctx(function);
      if (id == OSSL_FUNC_MAC_FREECTX) destroy = OSSL_FUNC_mac_freectx(function);
      if (id == OSSL_FUNC_MAC_SET_CTX_PARAMS) configure = OSSL_FUNC_mac_set_ctx_params(function);
      if (id == OSSL_FUNC_MAC_INIT) init = OSSL_FUNC_mac_init(function);
      if (id == OSSL_FUNC_MAC_UPDATE) update = OSSL_FUNC_mac_update(function);
      if (id == OSSL_FUNC_MAC_FINAL) final = OSSL_FUNC_mac_final(function);
    }
  }

  static const Provider& get() {
    static const Provider provider;
    return provider;
  }

  std::unique_ptr<EVP_MAC, void (*)(EVP_MAC*)> algorithm;  // Keeps the provider loaded.
  void* context = nullptr;
  OSSL_FUNC_mac_newctx_fn* create = nullptr;
  OSSL_FUNC_mac_freectx_fn* destroy = nullptr;
  OSSL_FUNC_mac_set_ctx_params_fn* configure = nullptr;
  OSSL_FUNC_mac_init_fn* init = nullptr;
  OSSL_FUNC_mac_update_fn* update = nullptr;
  OSSL_FUNC_mac_final_fn* final = nullptr;
};

KeyedHash::KeyedHash(const Key& key)
    : provider_(&Provider::get()),
      key_(key),
      state_(provider_->create(provider_->context), provider_->destroy) {
  size_t result_bytes = sizeof(uint64_t);
  const std::array<OSSL_PARAM, 2> parameters = {
      OSSL_PARAM_construct_size_t(OSSL_MAC_PARAM_SIZE, &result_bytes), OSSL_PARAM_construct_end()};
  ensure(state_ && provider_->configure(state_.get(), parameters.data()) == 1,
         "OpenSSL's SipHash gives 64 bits");
}

uint64_t KeyedHash::operator()(std::initializer_list<uint64_t> context, const uint8_t* bytes,
                               size_t size) const {
  uint64_t result = 0;
  size_t done = 0;
  provider_->init(state_.get(), key_.data(), key_.size(), nullptr);
  provider_->update(state_.get(), reinterpret_cast<const uint8_t*>(context.begin()),
                    context.size() * sizeof(uint64_t));
  provider_->update(state_.get(), bytes, size);
  provider_->final(state_.get(), reinterpret_cast<uint8_t*>(&result), &done, sizeof result);
  ensure(done == sizeof result, "OpenSSL computes SipHash");
  return result;
}

}  // namespace secnvm

// AES-XTS, as in Intel's TME and TDX. The block's address is the tweak and there is no counter, so
// nothing is stored beside the data, and equal plaintext at one address gives equal ciphertext.
//
// A block is one data unit of XTS-AES-128 (IEEE 1619). A read makes the tweak during the fetch and
// then takes aes.latency; a write takes that twice. TDX's MAC has 28 bits and ours 64, which
// changes no time. A block of zeros with a blank MAC reads as never written.
#include "crypto/xts.h"

#include "policies/pad/pad.h"

namespace secnvm {
namespace {

class XtsCipher final : public Pad {
 public:
  XtsCipher(const Settings& settings, KeyUse use)
      : xts_(derive_key(settings, use), derive_key(settings, KeyUse::tweak)),
        latency_(aes_latency(settings)) {}

  [[nodiscard]] bool takes_counter() const override { return false; }

  void apply(Block& contents, BlockNumber block, uint64_t /*counter*/) const override {
    xts_.encrypt(contents.data(), contents.size(), block.value);
  }
  void remove(Block& contents, BlockNumber block, uint64_t /*counter*/) const override {
    xts_.decrypt(contents.data(), contents.size(), block.value);
  }

  // One AES makes the tweak, and a second needs both that and the data.
  [[nodiscard]] Time ready(const PadInputs& inputs) const override {
    return std::max(inputs.address + latency_, inputs.data) + latency_;
  }
  [[nodiscard]] CryptoWork work(size_t bytes, bool /*memoized*/) const override {
    return {bytes / 16 + 1};
  }

 private:
  Xts xts_;
  Time latency_;
};

const bool registered = pad_axis.add<XtsCipher>(
    "xts", "XTS-AES-128, which takes no counter, and cannot start before the data is there.");

}  // namespace
}  // namespace secnvm

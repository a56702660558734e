// SGX's MAC (RMCC §II-B): a dot product of the contents with a secret, in GF(2^64), XOR a pad.
// The pad is of the scheme's own kind under another key, so it is made beside the data's.
//
// It has 64 bits for each 64 bytes, not SGX's 56. The paper gives the product no latency.
#include "crypto/carryless.h"
#include "policies/mac/data_mac.h"

namespace secnvm {
namespace {

const Duration dot_product_latency{
    policy_section, "mac.dot_product_latency",
    "1ns",          "0ps",
    "10us",         "The part of a dot-product MAC that needs the block."};

class DotProductMac final : public DataMac {
 public:
  explicit DotProductMac(const Settings& settings)
      : DataMac(settings),
        pad_(pad_axis.make(settings, KeyUse::mac_pad)),
        latency_(dot_product_latency(settings)) {
    if (pad_ && !pad_->takes_counter()) {
      mac_axis.refuse(settings, "its pad must never repeat, and policy.pad takes no counter");
    }
    const KeyedHash hash(derive_key(settings, KeyUse::mac));
    const uint8_t nothing = 0;
    for (size_t word = 0; word < secret_.size(); ++word) {
      secret_[word] = hash.nonzero({word}, &nothing, 1);
    }
  }

  [[nodiscard]] bool co_located() const override { return true; }

  [[nodiscard]] Mac compute(const Block& ciphertext, BlockNumber block,
                            uint64_t counter) const override {
    Mac mac(ciphertext.size() / macs_per_block);
    Block pad(pad_bytes(ciphertext.size()));
    pad_->apply(pad, block, counter);
    for (size_t word = 0; word < mac.words(); ++word) {
      Wide sum = 0;
      for (size_t term = word * covered / 8; term < (word + 1) * covered / 8; ++term) {
        sum ^= carryless_product(ciphertext.word(term), secret_[term]);
      }
      mac.set_word(word, reduced(sum) ^ pad.word(word));
    }
    return mac;
  }

  [[nodiscard]] Time latency() const override { return latency_; }
  [[nodiscard]] Time ready(const PadInputs& inputs) const override { return pad_->ready(inputs); }
  [[nodiscard]] bool memoizable() const override { return pad_->memoizable(); }
  [[nodiscard]] CryptoWork work(size_t bytes, bool memoized) const override {
    return pad_->work(pad_bytes(bytes), memoized) + CryptoWork{0, 0, bytes / 16};
  }

 private:
  // A pad comes in whole AES blocks.
  static size_t pad_bytes(size_t bytes) { return std::max<size_t>(bytes / macs_per_block, 16); }

  std::unique_ptr<const Pad> pad_;
  Time latency_;
  // A word for each of the block's, so that no change cancels another when a MAC is folded.
  std::array<uint64_t, max_block_bytes / 8> secret_{};
};

const bool registered = mac_axis.add<DotProductMac>(
    "dot-product", "SGX's Galois-field dot product XOR a pad, beside the data.");

}  // namespace
}  // namespace secnvm

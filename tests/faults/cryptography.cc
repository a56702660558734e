// Faults in what is computed over a data block: its pad, its MAC and its check bits.
#include "built_in.h"
#include "minor_mask.h"
#include "policies/check_bits/check_bits.h"
#include "policies/mac/data_mac.h"

namespace secnvm::faults {
namespace {

class WrappedPad : public Pad {
 public:
  WrappedPad(const Settings& settings, KeyUse use)
      : inner_(built_in(pad_axis, "aes", settings, use)) {}

  void apply(Block& contents, BlockNumber block, uint64_t counter) const override {
    inner_->apply(contents, block, counter);
  }
  Time ready(const PadInputs& inputs) const override { return inner_->ready(inputs); }
  bool memoizable() const override { return inner_->memoizable(); }

 protected:
  const std::unique_ptr<const Pad> inner_;
};

struct PadWithoutCounter : WrappedPad {
  using WrappedPad::WrappedPad;
  void apply(Block& contents, BlockNumber block, uint64_t /*counter*/) const override {
    inner_->apply(contents, block, 0);
  }
};

struct PadWithoutAddress : WrappedPad {
  using WrappedPad::WrappedPad;
  void apply(Block& contents, BlockNumber /*block*/, uint64_t counter) const override {
    inner_->apply(contents, {0}, counter);
  }
};

struct PadWithoutMajor : WrappedPad {
  PadWithoutMajor(const Settings& settings, KeyUse use)
      : WrappedPad(settings, use), mask(minor_mask(settings)) {}
  void apply(Block& contents, BlockNumber block, uint64_t counter) const override {
    inner_->apply(contents, block, counter & mask);
  }

  uint64_t mask;
};

struct PadWithoutOffset : WrappedPad {
  using WrappedPad::WrappedPad;
  void apply(Block& contents, BlockNumber block, uint64_t counter) const override {
    Block pad(contents.size());
    inner_->apply(pad, block, counter);
    for (size_t word = 0; word < contents.words(); ++word) {
      contents.set_word(word, contents.word(word) ^ pad.word(word % 2));
    }
  }
};

constexpr char separate[] = "separate";
constexpr char co_located_mac[] = "co-located";

template <const char* choice>
class WrappedMac : public DataMac {
 public:
  explicit WrappedMac(const Settings& settings)
      : DataMac(settings), inner_(built_in(mac_axis, choice, settings)) {}

  bool co_located() const override { return inner_->co_located(); }
  Mac compute(const Block& ciphertext, BlockNumber block, uint64_t counter) const override {
    return inner_->compute(ciphertext, block, counter);
  }
  Time latency() const override { return inner_->latency(); }
  Time ready(const PadInputs& inputs) const override { return inner_->ready(inputs); }
  bool memoizable() const override { return inner_->memoizable(); }

 protected:
  const std::unique_ptr<const DataMac> inner_;
};

template <const char* choice>
struct MacWithoutAddress : WrappedMac<choice> {
  using WrappedMac<choice>::WrappedMac;
  Mac compute(const Block& ciphertext, BlockNumber /*block*/, uint64_t counter) const override {
    return this->inner_->compute(ciphertext, {0}, counter);
  }
};

struct MacWithoutCounter : WrappedMac<separate> {
  using WrappedMac::WrappedMac;
  Mac compute(const Block& ciphertext, BlockNumber block, uint64_t /*counter*/) const override {
    return inner_->compute(ciphertext, block, 0);
  }
};

struct MacWithoutMajor : WrappedMac<co_located_mac> {
  explicit MacWithoutMajor(const Settings& settings)
      : WrappedMac(settings), mask(minor_mask(settings)) {}
  Mac compute(const Block& ciphertext, BlockNumber block, uint64_t counter) const override {
    return inner_->compute(ciphertext, block, counter & mask);
  }

  uint64_t mask;
};

struct MacWithoutLastWord : WrappedMac<separate> {
  using WrappedMac::WrappedMac;
  Mac compute(const Block& ciphertext, BlockNumber block, uint64_t counter) const override {
    Block shortened = ciphertext;
    shortened.set_word(shortened.words() - 1, 0);
    return inner_->compute(shortened, block, counter);
  }
};

class WrappedCheckBits : public CheckBits {
 public:
  explicit WrappedCheckBits(const Settings& settings)
      : inner_(built_in(check_bits_axis, "co-located", settings)) {}

  uint64_t compute(const Block& plaintext, BlockNumber block, uint64_t counter) const override {
    return inner_->compute(plaintext, block, counter);
  }

 protected:
  const std::unique_ptr<const CheckBits> inner_;
};

struct EightCheckBits : WrappedCheckBits {
  using WrappedCheckBits::WrappedCheckBits;
  uint64_t compute(const Block& plaintext, BlockNumber block, uint64_t counter) const override {
    return inner_->compute(plaintext, block, counter) & 0xffU;
  }
};

struct CheckBitsOfCiphertext : WrappedCheckBits {
  explicit CheckBitsOfCiphertext(const Settings& settings)
      : WrappedCheckBits(settings), pad(pad_axis.make(settings, KeyUse::pad)) {}
  uint64_t compute(const Block& plaintext, BlockNumber block, uint64_t counter) const override {
    Block ciphertext = plaintext;
    pad->apply(ciphertext, block, counter);
    return inner_->compute(ciphertext, block, 0);
  }

  std::unique_ptr<const Pad> pad;
};

const bool cryptography_registered =
    pad_axis.add<WrappedPad>("sound-aes", no_fault) &&
    pad_axis.add<PadWithoutCounter>("pad-ignores-counter", "A block always has the same pad.") &&
    pad_axis.add<PadWithoutAddress>("pad-ignores-address",
                                    "Blocks with equal counters share a pad.") &&
    pad_axis.add<PadWithoutMajor>("pad-ignores-major", "Pads come again after an overflow.") &&
    pad_axis.add<PadWithoutOffset>("pad-ignores-offset",
                                   "Every 16 bytes of a block have the same pad.") &&
    mac_axis.add<WrappedMac<separate>>("sound-separate", no_fault) &&
    mac_axis.add<WrappedMac<co_located_mac>>("sound-co-located", no_fault) &&
    mac_axis.add<MacWithoutAddress<separate>>(
        "mac-ignores-address", "A block and its MAC pass wherever the counter is the same.") &&
    mac_axis.add<MacWithoutAddress<co_located_mac>>(
        "co-located-mac-ignores-address", "A block passes wherever the counter is the same.") &&
    mac_axis.add<MacWithoutCounter>("mac-ignores-counter", "An old block passes with its MAC.") &&
    mac_axis.add<MacWithoutMajor>("mac-ignores-major",
                                  "A block from before an overflow passes under the same minor.") &&
    mac_axis.add<MacWithoutLastWord>("mac-ignores-last-word",
                                     "The last 8 bytes of a block are not covered.") &&
    check_bits_axis.add<WrappedCheckBits>("sound-parity", no_fault) &&
    check_bits_axis.add<EightCheckBits>("eight-check-bits", "One wrong counter in 256 fits.") &&
    check_bits_axis.add<CheckBitsOfCiphertext>("check-bits-of-ciphertext",
                                               "They cover the ciphertext, so every counter fits.");

}  // namespace
}  // namespace secnvm::faults

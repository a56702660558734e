// RMCC's pad (§IV-C5): the truncated carry-less product of a counter-only and an address-only AES.
// The first is a function of the counter alone, so a table that holds it changes only the time.
//
// The pad is bits 64 to 191 of the product, which take the 12K gates of §IV-E. A write always takes
// the whole AES.
#include "crypto/aes.h"
#include "crypto/carryless.h"
#include "policies/pad/pad.h"

namespace secnvm {
namespace {

const Duration multiply_latency{
    policy_section, "memo.multiply_latency",
    "1ns",          "0ps",
    "10us",         "The carry-less multiplication that makes a memoized pad."};

class MemoizedPad final : public Pad {
 public:
  MemoizedPad(const Settings& settings, KeyUse use)
      : aes_(derive_key(settings, use)),
        aes_time_(aes_latency(settings)),
        multiply_time_(multiply_latency(settings)) {}

  void apply(Block& contents, BlockNumber block, uint64_t counter) const override {
    // Counter and address go into opposite halves, so that swapping them gives another pad.
    const size_t words = contents.words();
    Bytes<max_block_bytes + Aes::block_bytes> results(contents.size() + Aes::block_bytes);
    results.set_word(words, counter);
    for (size_t word = 0; word < words; word += 2) {
      results.set_word(word + 1, block.value * contents.size() + word * 8);
    }
    aes_.encrypt(results.data(), results.size());

    const auto wide = [&](size_t word) {
      return Wide{results.word(word + 1)} << 64U | results.word(word);
    };
    for (size_t word = 0; word < words; word += 2) {
      const Wide pad = truncated_carryless_product(wide(words), wide(word));
      contents.set_word(word, contents.word(word) ^ static_cast<uint64_t>(pad));
      contents.set_word(word + 1, contents.word(word + 1) ^ static_cast<uint64_t>(pad >> 64U));
    }
  }

  [[nodiscard]] Time ready(const PadInputs& inputs) const override {
    const Time counter_only = inputs.counter + (inputs.memoized ? Time{} : aes_time_);
    return std::max(inputs.address + aes_time_, counter_only) + multiply_time_;
  }

  [[nodiscard]] CryptoWork work(size_t bytes, bool memoized) const override {
    const size_t pieces = bytes / Aes::block_bytes;
    return {pieces + (memoized ? 0 : 1), 0, pieces};
  }

  [[nodiscard]] bool memoizable() const override { return true; }

 private:
  Aes aes_;
  Time aes_time_;
  Time multiply_time_;
};

const bool registered = pad_axis.add<MemoizedPad>(
    "memoized", "RMCC's product of two AES results, of which the counter's is memoized.");

}  // namespace
}  // namespace secnvm

// Synergy (HPCA 2018). The MAC takes the ninth chip of a module, where ECC was, and detects errors
// in its place. A parity over all nine chips lies in a region of its own, and rebuilds any one.
//
// The paper's abstract confirms that much, and the rest is our reading. Eight parities share a
// block. An update is timed and counted as a whole block's write, and neighbours merge in the
// queue. After a failed MAC each chip is rebuilt in turn until the MAC fits. With
// engine.use_before_verify the damaged data has already gone, so the alarm is raised. Counter
// blocks and nodes are not repaired, and are not kept in the last-level cache.
#include "policies/correction/correction.h"

namespace secnvm {
namespace {

const BlockKind parity_kind = declare_block_kind(6, {"parity", "Parity blocks"});

// Each beat of a burst has a byte from each chip.
constexpr size_t data_chips = 8;

class ChipParity final : public Correction {
 public:
  [[nodiscard]] BlockKind kind() const override { return parity_kind; }
  // A parity is as long as a MAC, so they are packed alike.
  [[nodiscard]] uint64_t data_blocks_covered() const override { return macs_per_block; }

  void update(Block& redundancy, const BlockWrite& data) const override {
    set_mac_in(redundancy, data.block.value % macs_per_block, parity_of(data));
  }

  // The parity does not tell which chip has failed, so each is rebuilt in turn.
  [[nodiscard]] std::vector<BlockWrite> candidates(const BlockWrite& damaged,
                                                   const Block& redundancy) const override {
    const Mac stored = mac_in(redundancy, damaged.block.value % macs_per_block);
    const Mac found = parity_of(damaged);
    std::vector<BlockWrite> rebuilt(data_chips + 1, damaged);
    for (size_t beat = 0; beat < stored.size(); ++beat) {
      const uint8_t error = stored[beat] ^ found[beat];
      for (size_t chip = 0; chip < data_chips; ++chip) {
        rebuilt[chip].contents[beat * data_chips + chip] ^= error;
      }
      rebuilt.back().co_located.mac[beat] ^= error;
    }
    return rebuilt;
  }

 private:
  static Mac parity_of(const BlockWrite& data) {
    Mac parity(data.contents.size() / data_chips);
    const Mac& mac = data.co_located.mac;
    std::copy_n(mac.data(), mac.size(), parity.data());
    for (size_t at = 0; at < data.contents.size(); ++at) {
      parity[at / data_chips] ^= data.contents[at];
    }
    return parity;
  }
};

const bool registered = correction_axis.add<ChipParity>(
    "chip-parity", "Synergy's parity over eight chips of data and one of MAC, in its own region.");

}  // namespace
}  // namespace secnvm

// The Bonsai Merkle tree (Thoth §II-A): a tree of hashes over the counters alone.
#include "crypto/keyed_hash.h"
#include "policies/tree/integrity_tree.h"

namespace secnvm {
namespace {

class BonsaiMerkleTree final : public IntegrityTree, public Digests {
 public:
  BonsaiMerkleTree(const Settings& settings, const Counters* /*leaves*/)
      : hash_(derive_key(settings, KeyUse::tree)),
        slots_(AddressMap(settings).block_bytes() / sizeof(uint64_t)) {}

  [[nodiscard]] size_t slots() const override { return slots_; }
  [[nodiscard]] const Digests* digests() const override { return this; }

  [[nodiscard]] uint64_t entry(Slot slot, const Block& parent) const override {
    return parent.word(slot.index);
  }

  [[nodiscard]] bool agrees(const BlockWrite& child, uint64_t entry) const override {
    return digest(child.block, child.kind, child.contents) == entry;
  }

  [[nodiscard]] uint64_t digest(BlockNumber child, BlockKind /*kind*/,
                                const Block& contents) const override {
    return contents.is_zero() ? 0 : hash_.nonzero({child.value}, contents.data(), contents.size());
  }

  void set_entry(Block& parent, size_t index, uint64_t digest) const override {
    parent.set_word(index, digest);
  }

 private:
  KeyedHash hash_;
  size_t slots_;
};

const bool registered =
    tree_axis.add<BonsaiMerkleTree>("bonsai", "A Merkle tree of 64-bit hashes over the counters.");

}  // namespace
}  // namespace secnvm

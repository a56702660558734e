// What both SGX-style integrity trees, SITs, share (SCUE §II-D3): a node holds counters, and each
// block has a 64-bit HMAC over its address, its counters and its parent's counter for it.
//
// A split-counter block is full, so its HMAC lies beside it, like the data's MAC, and moves with it
// for nothing. With counters.minor_bits=6, or larger blocks, it would fit inside. The HMACs of one
// branch are made side by side (§II-D4), so they take the time of one hash, after the data's MAC.
#pragma once

#include "policies/tree/integrity_tree.h"

namespace secnvm {

class CounterTree : public IntegrityTree {
 public:
  CounterTree(const Settings& settings, const Counters* leaves)
      : leaves_(leaves),
        nodes_(settings, node_format_axis.make(settings)),
        mac_(mac_axis.make(settings)) {
    if (!mac_) mac_axis.refuse(settings, "a counter tree signs its nodes with it, so it needs one");
    if (leaves != nullptr) use_lower_formats(settings);
  }

  [[nodiscard]] size_t slots() const override { return nodes_.format().slots(); }
  [[nodiscard]] const DataMac* signer() const override { return mac_.get(); }

  [[nodiscard]] bool agrees(const BlockWrite& child, uint64_t entry) const override {
    if (entry == 0) return child.contents.is_zero() && child.co_located.mac.is_zero();
    return child.co_located.mac == hmac(child, entry);
  }

  void sign(BlockWrite& child, uint64_t entry) const override {
    child.co_located.mac = entry == 0 ? Mac() : hmac(child, entry);
  }

  void pack(BlockWrite& child) const override {
    if (!has_room_for_hmac(child)) return;
    child.contents.set_word(child.contents.words() - 1, child.co_located.mac.word(0));
    child.co_located = {};
  }

  void unpack(BlockWrite& child) const override {
    if (!has_room_for_hmac(child)) return;
    const size_t last = child.contents.words() - 1;
    child.co_located.mac = Mac(child.contents.data() + last * 8, 8);
    child.contents.set_word(last, 0);
  }

 protected:
  [[nodiscard]] const Counters& leaves() const { return *leaves_; }
  [[nodiscard]] const Counters& nodes() const { return nodes_; }

 private:
  // The scheme's layout is made after its tree, but has each level where this one has it.
  void use_lower_formats(const Settings& settings) {
    const std::vector<Settings> levels = lower_node_formats.by_level(settings);
    if (levels.size() == 1) return;
    const Layout layout(settings, {leaves_->format().slots(), LayoutShape::Root::node, false});
    for (unsigned level = 1; level < levels.size() && level < layout.levels(); ++level) {
      nodes_.use_before(layout.block_at({level + 1, 0}), node_format_axis.make(levels[level - 1]));
    }
  }

  // Split counters fill a 64-byte block. Their HMAC then goes beside it, where a MAC would.
  [[nodiscard]] bool has_room_for_hmac(const BlockWrite& child) const {
    const Counters& counters = child.kind == BlockKind::counter ? leaves() : nodes();
    return counters.format_of(child.block).bits() + 64 <= child.contents.size() * 8;
  }

  [[nodiscard]] Mac hmac(const BlockWrite& child, uint64_t entry) const {
    const Mac whole = mac_->compute(child.contents, child.block, entry);
    Mac folded(8);
    for (size_t word = 0; word < whole.words(); ++word) {
      folded.set_word(0, folded.word(0) ^ whole.word(word));
    }
    return folded;
  }

  const Counters* leaves_;
  Counters nodes_;
  std::unique_ptr<const DataMac> mac_;
};

}  // namespace secnvm

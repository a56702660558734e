// Every value that each block of one channel's NVM has had, as an attacker has seen them.
#pragma once

#include <map>
#include <set>

#include "kernel/random.h"
#include "policies/scheme.h"

namespace secnvm {

using Changes = std::vector<BlockWrite>;

template <class Item>
const Item& any_of(const std::vector<Item>& items, Random& random) {
  return items[random.below(items.size())];
}

class NvmHistory {
 public:
  struct Version {
    uint64_t instant = 0;
    BlockWrite write;
  };

  explicit NvmHistory(const Scheme& watched) : scheme(watched) {}

  void start_with(const DurableImage& image) {
    Changes writes;
    for (const BlockNumber block : image.written({0}, {UINT64_MAX})) {
      writes.push_back(
          {block, scheme.layout.kind_of(block), image.read(block), image.co_located(block)});
    }
    if (!writes.empty()) add_instant(writes);
  }
  // Writes that reach the NVM together.
  void add_instant(const std::vector<BlockWrite>& writes) {
    ++instants_;
    for (const BlockWrite& write : writes) blocks_[write.block].push_back({instants_, write});
  }

  [[nodiscard]] uint64_t instants() const { return instants_; }
  [[nodiscard]] const std::vector<Version>& versions_of(BlockNumber block) const {
    static const std::vector<Version> none;
    const auto versions = blocks_.find(block);
    return versions != blocks_.end() ? versions->second : none;
  }
  // As it was after so many instants.
  [[nodiscard]] BlockWrite version(BlockNumber block, uint64_t instant) const {
    BlockWrite found{block, scheme.layout.kind_of(block), Block(scheme.layout.block_bytes())};
    for (const Version& each : versions_of(block)) {
      if (each.instant <= instant) found = each.write;
    }
    return found;
  }
  [[nodiscard]] BlockWrite present(BlockNumber block) const { return version(block, instants_); }
  [[nodiscard]] const auto& blocks() const { return blocks_; }

  [[nodiscard]] Block counters_in(const BlockWrite& stored) const {
    return scheme.unpacked(stored.block, stored.contents, stored.co_located).contents;
  }
  [[nodiscard]] bool beside_the_data(BlockKind target) const {
    return target == BlockKind::mac && !scheme.has_mac_blocks();
  }
  // Besides what was written: the metadata of written data, which may still be only on chip.
  [[nodiscard]] std::vector<BlockNumber> candidates(BlockKind target, bool written_only) const {
    const Layout& layout = scheme.layout;
    const BlockKind stored_in = beside_the_data(target) ? BlockKind::data : target;
    std::set<BlockNumber> found;
    for (const auto& [block, versions] : blocks_) {
      if (layout.kind_of(block) == stored_in) found.insert(block);
      if (written_only || layout.kind_of(block) != BlockKind::data) continue;
      if (stored_in == BlockKind::mac) found.insert(layout.mac_of(block).block);
      for (std::optional at = layout.counter_of(block); at; at = layout.parent_of(at->block)) {
        if (layout.kind_of(at->block) == stored_in) found.insert(at->block);
      }
    }
    return {found.begin(), found.end()};
  }

  void serialize(Archive& archive) { archive(blocks_, instants_); }

  const Scheme& scheme;

 private:
  std::map<BlockNumber, std::vector<Version>> blocks_;
  uint64_t instants_ = 0;
};

}  // namespace secnvm

// Turns a channel's walk into the state of its units, with real ciphertext, MACs and signatures.
//
// A MAC that a later write has outdated keeps its stand-in, in a stale MAC block or an old entry of
// the PUB. Like the real one, it matches no ciphertext that still exists.
#pragma once

#include "warming/channel_walk.h"
#include "write_pending_queue/pad_ledger.h"

namespace secnvm::warming {

class Materialiser {
 public:
  // The walk cannot go on afterwards. With `keeps_plaintext`, the run can keep a boundary log.
  Materialiser(ChannelWalk& walk, bool keeps_plaintext);

  // For each block that a core has stored to, once. One that never reached memory is passed over.
  void put(BlockNumber data, const Block& plaintext);
  void save(const std::string& folder);

 private:
  [[nodiscard]] std::vector<BlockNumber> blocks_in_image(BlockKind kind) const;
  void note_counters(BlockNumber block, const Block& counters);
  void encrypt(BlockNumber data, Block contents);
  [[nodiscard]] uint64_t real_second_level(const PartialUpdate& update);
  void mend_pub(pub::UpdateLog& log);
  void sign_tree();

  ChannelWalk& walk_;
  Scheme& scheme_ = walk_.scheme();
  const Layout& layout_ = scheme_.layout;
  TreeWalk& tree_ = walk_.tree();
  DurableImage& image_ = tree_.kept().image;

  wpq::PadLedger pads_;
  std::vector<uint64_t> pages_;  // Those with a block that was written.
  std::optional<SparseBlocks> plaintext_;
};

}  // namespace secnvm::warming

// All that a tree protocol may see and do in a running machine. It says what happens, and whoever
// drives it computes the digests and takes the time.
#pragma once

#include <optional>
#include <vector>

#include "kernel/durable_image.h"
#include "layout/layout.h"

namespace secnvm {

// What a piece of work needs of the tree above its block.
struct Path {
  unsigned ancestors = 0;  // It waits until so many are on chip, and holds them there.
  unsigned updates = 0;    // It is timed for so many new entries, the root's included.
};

// The counter blocks and nodes on chip. To name one that may not be there, use has() or fetch().
class Chip {
 public:
  virtual ~Chip() = default;

  [[nodiscard]] virtual const DurableImage& registers() const = 0;
  // The block's entry in its parent, unless a register vouches for it (policies/tree/roots.h).
  [[nodiscard]] virtual std::optional<Slot> parent_of(BlockNumber block) const = 0;

  // Whether it is on chip and verified.
  [[nodiscard]] virtual bool has(BlockNumber block) const = 0;
  [[nodiscard]] virtual bool is_dirty(BlockNumber block) const = 0;
  virtual Block& contents(BlockNumber block) = 0;
  // The entry under which it was last verified, or is to be signed.
  virtual uint64_t& entry(BlockNumber block) = 0;
  virtual void mark_dirty(BlockNumber block) = 0;
  // Brings it into the cache. Nothing waits for that.
  virtual void fetch(BlockNumber block) = 0;

  // For a block that is being filled. The first raises the alarm unless it agrees with entry().
  virtual void check(BlockNumber block) = 0;
  virtual void raise_alarm(BlockNumber block) = 0;

  // The others begin commits of their own, so they are not for use while one is being sealed.
  virtual void write_back(BlockNumber block) = 0;
  // Leads to TreeProtocol::rewrite(), once the node and its path are on chip, and all the writes
  // and write-backs whose paths were asked for earlier have been sealed.
  virtual void rewrite(BlockNumber node, Path path) = 0;
  // While the machine starts: puts a node back into the cache, dirty.
  virtual void restore(BlockNumber node, const Block& contents) = 0;
};

// One commit in the making. It may change only the blocks that its work holds.
class Sealing {
 public:
  virtual ~Sealing() = default;

  virtual Chip& chip() = 0;

  // Puts the child's digest where it is vouched for. Gives the parent, if that node has changed.
  virtual std::optional<BlockNumber> update_parent(BlockNumber child) = 0;
  // A node that has changed needs one of these two. The second also tells any recovery aid.
  virtual void write_through(BlockNumber block) = 0;
  virtual void keep_dirty(BlockNumber node) = 0;
  // Tells any recovery aid that the node is stale in NVM, and what to vouch for in its place.
  virtual void record_stale(BlockNumber node, const Block& covered) = 0;

  // See policies/tree/roots.h. After the second the node has changed, and its parent is to hear.
  virtual void make_inner_root(BlockNumber node) = 0;
  virtual void end_inner_root(BlockNumber node) = 0;

  // Of the protocol's own registers and regions.
  virtual void set(Register target, uint64_t value) = 0;
  virtual void write(BlockNumber block, const Block& contents) = 0;

  // After a write-back that TreeProtocol::overflows_parent() announced. Each of these children is
  // read past the cache, and comes to TreeProtocol::rewrite().
  virtual void sign_again(std::vector<BlockNumber> children) = 0;
};

}  // namespace secnvm

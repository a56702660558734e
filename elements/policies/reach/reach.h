// How far up the tree a write goes before it commits.
//
// With a reach of R, the write puts new hashes into levels 1 to R, where level `levels` is the
// on-chip root. Those vouch for their children's current contents. Each level above vouches for
// its children's copies in NVM, and hears of a change when the child is written back.
#pragma once

#include "policies/reach/tree_protocol.h"

namespace secnvm {

class Reach {
 public:
  virtual ~Reach() = default;

  // Each write makes its change to the lowest `durable_levels` durable, the counters being one.
  [[nodiscard]] virtual unsigned levels_updated(unsigned levels, unsigned durable_levels) const = 0;

  // Of the tree's hashes in a row, those that a write waits for once its data has a MAC.
  [[nodiscard]] virtual unsigned hashes_awaited(unsigned in_a_row) const { return in_a_row; }

  // A paper with a mechanism of its own makes its protocol here. By default it is the plain one for
  // the scheme's kind of tree, or SCUE's for a reach that takes the shortcut.
  [[nodiscard]] virtual std::unique_ptr<TreeProtocol> protocol(const Settings& settings,
                                                               const Scheme& scheme) const;

  // Whether a leaf's change goes straight into a recovery root, and no block waits for its parent.
  [[nodiscard]] virtual bool takes_shortcut() const { return false; }
  // Whether every counter block's parent is an on-chip root.
  [[nodiscard]] virtual bool is_forest() const { return false; }
};

// Refuses a tree whose entries count writes, and so have no digests for a protocol to climb with.
void require_digests(const Settings& settings, const Scheme& scheme);

// A reach that leaves all to its protocol, whose writes go on until a register vouches for them.
template <class Protocol>
class ReachOf final : public Reach {
 public:
  [[nodiscard]] unsigned levels_updated(unsigned levels,
                                        unsigned /*durable_levels*/) const override {
    return levels;
  }
  [[nodiscard]] std::unique_ptr<TreeProtocol> protocol(const Settings& settings,
                                                       const Scheme& scheme) const override {
    require_digests(settings, scheme);
    return std::make_unique<Protocol>(settings, scheme);
  }
};

std::unique_ptr<TreeProtocol> make_shortcut(const Settings& settings, const Scheme& scheme);
std::unique_ptr<TreeProtocol> make_write_counting(const Settings& settings, const Scheme& scheme);

inline Axis<Reach> reach_axis{policy_section, "policy.reach", "lazy",
                              "How far up the tree a write goes before it commits."};

inline const Count tree_write_through{
    policy_section,
    "policy.tree_write_through",
    "0",
    "0",
    "40",
    "Levels of the tree above the counters that every write persists."};

}  // namespace secnvm

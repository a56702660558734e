// SCUE's shortcut update (§IV-A2). The running tree is lazy. A leaf is signed and checked under its
// own sum, the dummy counter, and its commit adds its growth to the recovery root. So no write has
// to wait for a parent, which is updated after its child's commit.
//
// A parent hears of growth, and never of its child's new sum. The two come to the same unless the
// child was replayed, and then the entry stays ahead of it for good, even across a crash.
//
// A leaf that missed is verified by its parent before a write uses it (§II-D4). Taking §V-B at its
// word, that a write reads no node, needs shortcut.max_deferred_checks. Such a leaf is then checked
// under its dummy counter, which no forgery passes but an old copy does, and writes may use it. The
// deferred check later compares the parent's entry with its sum. Until then the leaf stays on chip
// and reads of its page wait. If power fails in between, the recovery root or the side tree shows
// the gap. But an old leaf has by then given an old pad, so this is not the default.
//
// Growth waits on chip, without a limit of its own, and goes into the parent before any child is
// checked against that. So a leaf can be read again while its parent's update is pending.
#include <set>

#include "kernel/mechanism.h"
#include "kernel/table.h"
#include "kernel/tally.h"
#include "policies/tree_reader.h"
#include "policies/tree_rebuild.h"

namespace secnvm {
namespace {

const Count shortcut_hashes{policy_section,
                            "shortcut.hashes",
                            "0",
                            "0",
                            "1",
                            "With the shortcut, hashes that a write waits for after its data's "
                            "MAC. With 0, the leaf's HMAC is made beside that MAC, so a write "
                            "takes one hash in all, as in SCUE."};
const Count max_deferred_checks{
    policy_section,
    "shortcut.max_deferred_checks",
    "0",
    "0",
    "4096",
    "With the shortcut, leaves that writes may use before their parents have vouched for them. "
    "Above 0, a replayed leaf can make a write reuse a pad before the alarm."};
const Statistic deferred_checks = policy_section.sum(
    "tree.deferred_checks", "blocks", "Leaves that a write used before their parent had come.");
const Statistic most_deferred_checks = policy_section.maximum(
    "tree.most_deferred_checks", "blocks", "The most such leaves that awaited a parent at once.");

// Like the root, it has a word for each block of the top level.
const Register recovery_root_register = declare_registers(5, "recovery root");

constexpr uint64_t as_counter(uint64_t sum) { return sum % (uint64_t{1} << counter_bits); }

class ShortcutProtocol final : public TreeProtocol {
 public:
  ShortcutProtocol(const Settings& settings, const Scheme& scheme)
      : TreeProtocol(scheme), max_deferred_(max_deferred_checks(settings)) {
    if (!scheme.can_rebuild_tree() || !scheme.digests->sums()) {
      reach_axis.refuse(settings,
                        "the recovery root is a sum, so it needs policy.tree = 'sit-summing'");
    }
    if (tree_write_through(settings) != 0) {
      tree_write_through.refuse(settings, "the shortcut updates no node in a write's commit");
    }
    if (scheme.grouping->root_follows()) {
      grouping_axis.refuse(settings, "the recovery root commits with the write");
    }
  }

  [[nodiscard]] Footprint footprint() const override {
    Footprint footprint = TreeProtocol::footprint();
    footprint.non_volatile_bytes["recovery root"] = footprint.non_volatile_bytes["roots"];
    return footprint;
  }

  // Writing

  [[nodiscard]] Path path_of_write(BlockNumber /*counters*/, const Chip& /*chip*/) const override {
    return {0, scheme_.reach};
  }
  [[nodiscard]] Path path_of_write_back(BlockNumber block) const override {
    return {0, TreeProtocol::path_of_write_back(block).updates};
  }

  void written_back(BlockNumber block, Sealing& sealing) override {
    if (growth_.find(block) != nullptr) growth_.erase(block);
    TreeProtocol::written_back(block, sealing);
  }

  void child_changed(BlockNumber child, Sealing& sealing) override {
    Chip& chip = sealing.chip();
    const uint64_t sum = scheme_.digest(child, chip.contents(child));
    const uint64_t growth = sum - std::exchange(chip.entry(child), sum);
    const auto raise_root = [&](Register roots) {
      const Register root = roots + scheme_.layout.root_index(child);
      sealing.set(root, as_counter(chip.registers().read(root) + growth));
    };
    if (is_leaf(child)) raise_root(recovery_root_register);
    const std::optional<Slot> slot = chip.parent_of(child);
    slot ? tell_parent(*slot, growth, sealing) : raise_root(root_register);
  }

  // Filling. With deferred checks, writes may use a leaf whose fill lacks only its parent. Reads go
  // on waiting (§IV-A3).

  [[nodiscard]] bool checks_itself(BlockNumber block) const override { return is_leaf(block); }

  // The HMAC cannot wait, or a write would sign forged counters. Only a replay gets past it.
  bool lend(BlockNumber leaf, Chip& chip) override {
    if (deferred_.size() == max_deferred_) return false;
    TreeProtocol::verify(leaf, scheme_.digest(leaf, chip.contents(leaf)), chip);
    deferred_.insert(leaf);
    deferral_.fire();
    tally_.add(deferred_checks);
    tally_.raise(most_deferred_checks, deferred_.size());
    return true;
  }

  void verify(BlockNumber block, uint64_t entry_in_parent, Chip& chip) override {
    if (deferred_.erase(block) == 0) return TreeProtocol::verify(block, entry_in_parent, chip);
    // Writes since the leaf came have added the same to both sides.
    if (chip.entry(block) != entry_in_parent) chip.raise_alarm(block);
  }

  // A parent that was not on chip takes its growth now, before any child is checked by it.
  void filled(BlockNumber node, Chip& chip) override {
    const Block* growth = growth_.find(node);
    if (growth == nullptr) return;
    for (Slot slot{node, 0}; slot.index < arity_of(node); ++slot.index) {
      raise(slot, chip.contents(node), scheme_.tree->entry(slot, *growth));
    }
    chip.mark_dirty(node);
  }

  // Recovery, by counter-summing (§IV-B)

  [[nodiscard]] Contract contract() const override { return Contract::any_instant; }

  DirtyNodes recover(RecoveryWorkspace& workspace) const override {
    if (scheme_.recovery_aid) {
      DirtyNodes nodes = rebuild_suspects(workspace);
      check_small_tree(workspace, growth_of(nodes, workspace.image()));
      check_stored_copies(nodes, workspace);
      return nodes;
    }
    if (scheme_.persists_whole_branch()) return {};
    rebuild_whole_tree(workspace, recovery_root_register);
    Commit running_root;
    const DurableImage& image = workspace.image();
    for (uint64_t index = 0; index < scheme_.layout.nodes_at(scheme_.layout.levels() - 1);
         ++index) {
      const uint64_t sum = image.read(recovery_root_register + index);
      if (sum != image.read(root_register + index)) running_root.set(root_register + index, sum);
    }
    if (!running_root.registers.empty()) workspace.commit(std::move(running_root));
    return {};
  }

  void resume(RecoveryWorkspace& workspace, Chip& chip) override {
    if (!scheme_.recovery_aid) return;
    const DirtyNodes nodes = recover(workspace);
    const DirtyNodes growth = growth_of(nodes, workspace.image());
    scheme_.recovery_aid->resume(workspace.image(), growth);
    for (const auto& [node, contents] : nodes) {
      growth_[node] = growth.at(node);
      chip.restore(node, contents);
      chip.entry(node) = scheme_.digest(node, scheme_.unpacked(node, workspace.image()).contents);
    }
  }

  void serialize(Archive& archive) override { archive(growth_, deferred_); }

 private:
  [[nodiscard]] bool is_leaf(BlockNumber block) const {
    return scheme_.layout.kind_of(block) == BlockKind::counter;
  }

  void raise(Slot slot, Block& node, uint64_t growth) const {
    const uint64_t entry = scheme_.tree->entry(slot, node) + growth;
    scheme_.digests->set_entry(node, slot.index, as_counter(entry));
  }

  void tell_parent(Slot slot, uint64_t growth, Sealing& sealing) {
    Block& all_growth = growth_[slot.block];
    if (all_growth.size() == 0) all_growth = Block(scheme_.layout.block_bytes());
    raise(slot, all_growth, growth);
    sealing.record_stale(slot.block, all_growth);
    Chip& chip = sealing.chip();
    if (chip.has(slot.block)) {
      raise(slot, chip.contents(slot.block), growth);
      chip.mark_dirty(slot.block);
    }
    chip.fetch(slot.block);
  }

  [[nodiscard]] size_t arity_of(BlockNumber node) const {
    return scheme_.layout.arity(scheme_.layout.position_of(node).level);
  }

  // An entry that fell comes out as a huge growth, for which the side tree does not vouch.
  [[nodiscard]] DirtyNodes growth_of(DirtyNodes rebuilt, const DurableImage& image) const {
    for (auto& [node, contents] : rebuilt) {
      const Block stored = scheme_.unpacked(node, image).contents;
      for (Slot slot{node, 0}; slot.index < arity_of(node); ++slot.index) {
        raise(slot, contents, -scheme_.tree->entry(slot, stored));
      }
    }
    return rebuilt;
  }

  // The side tree vouches only for a node's growth. The running tree vouches for what it grew from,
  // which is its copy in NVM.
  void check_stored_copies(const DirtyNodes& nodes, RecoveryWorkspace& workspace) const {
    TreeReader reader(scheme_, workspace.image(), nodes);
    for (const auto& [node, contents] : nodes) {
      if (reader.checked_copy(node).trusted) continue;
      workspace.raise({"tree", scheme_.layout.describe(node) + " does not match the tree"});
    }
    workspace.count_reads(BlockKind::tree, reader.blocks_read());
    workspace.count_hashes(reader.blocks_read());
  }

  const uint64_t max_deferred_;
  const Tally tally_;
  const Mechanism deferral_{"deferred check of a leaf", max_deferred_ > 0};

  // Of each stale node: how far its entries are ahead of its copy in NVM, laid out like them.
  Table<BlockNumber, Block> growth_;
  // The leaves that writes are using although their parents have yet to vouch for them.
  std::set<BlockNumber> deferred_;
};

class Shortcut final : public Reach {
 public:
  explicit Shortcut(const Settings& settings) : hashes_(shortcut_hashes(settings)) {}

  [[nodiscard]] unsigned levels_updated(unsigned /*levels*/,
                                        unsigned durable_levels) const override {
    return durable_levels;
  }
  [[nodiscard]] unsigned hashes_awaited(unsigned in_a_row) const override {
    return std::min(in_a_row, hashes_);
  }
  [[nodiscard]] bool takes_shortcut() const override { return true; }

 private:
  unsigned hashes_;
};

const bool registered = reach_axis.add<Shortcut>(
    "shortcut", "A write updates the recovery root at once, and its parent off the critical path.");

}  // namespace

std::unique_ptr<TreeProtocol> make_shortcut(const Settings& settings, const Scheme& scheme) {
  return std::make_unique<ShortcutProtocol>(settings, scheme);
}

}  // namespace secnvm

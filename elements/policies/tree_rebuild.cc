#include "policies/tree_rebuild.h"

#include "policies/tree_reader.h"

namespace secnvm {
namespace {

// An entry that fell comes out as a huge growth, for which the side tree does not vouch.
Block growth_of(const Scheme& scheme, BlockNumber node, const Block& rebuilt, const Block& stored) {
  Block growth(rebuilt.size());
  for (Slot slot{node, 0}; slot.index < scheme.layout.arity(); ++slot.index) {
    const uint64_t step = scheme.tree->entry(slot, rebuilt) - scheme.tree->entry(slot, stored);
    scheme.digests->set_entry(growth, slot.index, step % (uint64_t{1} << counter_bits));
  }
  return growth;
}

// With the shortcut the side tree vouches only for a node's growth. The running tree vouches for
// what it grew from, which is its copy in NVM.
void check_stored_copies(RecoveryWorkspace& workspace, const DirtyNodes& nodes) {
  TreeReader reader(workspace.scheme(), workspace.image(), nodes);
  for (const auto& [node, contents] : nodes) {
    if (reader.checked_copy(node).trusted) continue;
    workspace.raise(
        {"tree", workspace.scheme().layout.describe(node) + " does not match the tree"});
  }
  workspace.count_reads(BlockKind::tree, reader.blocks_read());
  workspace.count_hashes(reader.blocks_read());
}

// Each block from level `base` up that was ever written or has a descendant that was.
std::map<BlockNumber, Block> rebuilt_from(RecoveryWorkspace& workspace, unsigned base) {
  const Scheme& scheme = workspace.scheme();
  const Layout& layout = scheme.layout;
  std::map<BlockNumber, Block> nodes;
  for (const BlockNumber block : workspace.image().written(layout.block_at({base, 0}),
                                                           layout.block_at({layout.levels(), 0}))) {
    const bool is_durable = layout.position_of(block).level == base;
    nodes[block] = is_durable ? workspace.check_signature(block) : Block(layout.block_bytes());
  }
  // A parent has a higher number than its children, so the loop reaches it after all of them.
  for (const auto& [block, contents] : nodes) {
    if (const std::optional<Slot> slot = layout.parent_of(block)) {
      Block& parent = nodes.try_emplace(slot->block, layout.block_bytes()).first->second;
      scheme.digests->set_entry(parent, slot->index, scheme.digest(block, contents));
    }
  }
  return nodes;
}

}  // namespace

LostNodes rebuild_suspects(RecoveryWorkspace& workspace) {
  const Scheme& scheme = workspace.scheme();
  const Layout& layout = scheme.layout;
  LostNodes lost;
  DirtyNodes& dirty = lost.contents;
  // In the order of their numbers, children come before parents.
  for (const BlockNumber node : workspace.suspects(BlockKind::tree)) {
    const bool vouches_for_chip = layout.position_of(node).level <= scheme.reach;
    const std::vector<BlockNumber> children = layout.children_of(node);
    Block contents(layout.block_bytes());
    for (size_t slot = 0; slot < children.size(); ++slot) {
      const BlockNumber child = children[slot];
      const auto rebuilt = vouches_for_chip ? dirty.find(child) : dirty.end();
      const Block below = rebuilt != dirty.end() ? rebuilt->second : workspace.read(child);
      scheme.digests->set_entry(contents, slot, scheme.digest(child, below));
    }
    if (!scheme.digests->sums()) workspace.count_hashes(children.size());
    const Block stored = workspace.read(node);
    if (contents == stored) continue;
    dirty[node] = contents;
    if (scheme.shortcut) lost.growth[node] = growth_of(scheme, node, contents, stored);
  }
  if (!scheme.recovery_aid->vouches_for(lost.covered(), workspace)) {
    workspace.raise({"side tree", "the rebuilt tree nodes do not match the small tree's root"});
  }
  if (scheme.shortcut) check_stored_copies(workspace, dirty);
  return lost;
}

void rebuild_whole_tree(RecoveryWorkspace& workspace) {
  const Scheme& scheme = workspace.scheme();
  const Layout& layout = scheme.layout;
  const unsigned base = scheme.written_through_levels;
  for (unsigned level = base; level < layout.levels(); ++level) {
    workspace.count_reads(level == 0 ? BlockKind::counter : BlockKind::tree,
                          layout.nodes_at(level));
    workspace.count_hashes(layout.nodes_at(level));
  }
  const std::map<BlockNumber, Block> nodes = rebuilt_from(workspace, base);

  const std::string root_name = scheme.shortcut ? "recovery root" : "root";
  const Register current_root = scheme.shortcut ? recovery_root_register : root_register;
  const unsigned top = layout.levels() - 1;
  Commit running_root;
  for (uint64_t index = 0; index < layout.nodes_at(top); ++index) {
    const auto node = nodes.find(layout.block_at({top, index}));
    const uint64_t digest = node != nodes.end() ? scheme.digest(node->first, node->second) : 0;
    if (digest != workspace.image().read(current_root + index)) {
      workspace.raise({root_name, "the rebuilt tree does not match the on-chip " + root_name});
    }
    if (digest != workspace.image().read(root_register + index)) {
      running_root.set(root_register + index, digest);
    }
  }

  for (auto node = nodes.lower_bound(layout.block_at({base + 1, 0})); node != nodes.end(); ++node) {
    const auto& [block, contents] = *node;
    const BlockWrite stored = scheme.unpacked(block, workspace.image());
    const bool is_current = stored.contents == contents &&
                            (scheme.tree->signer() == nullptr ||
                             scheme.tree->agrees(stored, scheme.digest(block, contents)));
    if (!is_current) workspace.write(block, contents);
  }
  if (!running_root.registers.empty()) workspace.commit(std::move(running_root));
}

}  // namespace secnvm

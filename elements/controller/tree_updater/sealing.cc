// Where on-chip metadata changes, each change with the commit that covers it.
#include "tree_updater/tree_updater.h"

namespace secnvm::tree_updater {

void TreeUpdater::seal_persist(Ticket ticket, Job& job) {
  Persist& persist = required(job.persist);
  const BlockNumber data = job.block;
  const Slot counter_slot = layout_.counter_of(data);
  const uint64_t counter = scheme_.counter_value(persist.counters, data);
  CounterAndMac<bool> turned_dirty;

  Commit commit{ticket, {}, std::move(persist.registers), {}};
  commit.origin = persist.origin;
  commit.requested = persist.requested;
  commit.blocks.reserve(scheme_.largest_commit());
  commit.write(data, BlockKind::data, persist.ciphertext, scheme_.co_located(persist.tags));

  if (scheme_.counters) {
    commit.pad = {data, counter};
    const bool overflowed = persist.cause == Persist::Cause::overflow;
    const Block& before = store_.at(counter_slot.block).contents;
    const bool jumped = counter > scheme_.counter_value(before, data) + 1;
    const MetadataChange change{counter_slot.block, counter_slot.index, counter, overflowed,
                                jumped};
    turned_dirty.counter = install(change, persist.counters, *scheme_.counter_persistence, commit);
    if (turned_dirty.counter && scheme_.tracks_counters())
      scheme_.recovery_aid->record(counter_slot.block, commit);
  }

  if (scheme_.has_mac_blocks()) {
    const Slot slot = layout_.mac_of(data);
    Block macs = store_.at(slot.block).contents;
    set_mac_in(macs, slot.index, persist.tags.mac);
    turned_dirty.mac =
        install({slot.block, slot.index, counter}, macs, *scheme_.mac_persistence, commit);
  }

  if (persist.cause != Persist::Cause::reencryption) {
    if (scheme_.grouping->root_follows()) {
      rootless_.push_back(ticket);
      commit.ticket.reset();
    } else {
      update_path(job, commit);
    }
  }
  complete(commit);

  if (std::optional<Commit> first = scheme_.grouping->split_off_first(commit)) {
    send_down(std::move(*first));
  }
  if (!scheme_.has_pub()) return send_down(std::move(commit));
  --pub_room_;
  const uint8_t minor = scheme_.counters->minors().get(persist.counters, counter_slot.index);
  const PartialUpdate update{data, scheme_.mac->second_level(persist.tags.mac), minor,
                             turned_dirty};
  send(lane_port, PartialCommit{std::move(commit), update});
}

void TreeUpdater::seal_oldest_root() {
  Commit commit{rootless_.front(), {}, {}, {}};
  update_path(jobs_.at(rootless_.front()), commit);
  rootless_.pop_front();
  complete(commit);
  send_down(std::move(commit));
}

void TreeUpdater::seal_write_back(Ticket ticket, const Job& job) {
  if (waits_for_overflow_place(ticket, job)) return;
  Resident& resident = store_.at(job.block);
  const BlockKind kind = layout_.kind_of(job.block);
  Commit commit{ticket, {}, {}, {}};
  commit.write(job.block, kind, resident.contents);
  resident.write_back_pending = false;
  set_dirty(job.block, resident, false);

  growth_.written_back(job.block);
  if (scheme_.recovery_aid && kind == BlockKind::tree) {
    scheme_.recovery_aid->node_written(job.block, commit);
  } else if (scheme_.tracks_counters() && kind == BlockKind::counter) {
    scheme_.recovery_aid->forget(job.block, &commit);
  }
  if (write_back_updates_parent(job.block)) update_parent(job.block, commit);
  count_hashes(job);
  complete(commit);
  send_down(std::move(commit));
}

// Tells whether this turned a clean block dirty.
bool TreeUpdater::install(const MetadataChange& change, const Block& contents,
                          Persistence& persistence, Commit& commit) {
  Resident& resident = store_.at(change.block);
  // Re-encryption changes the counter block once, and not again with each of the page's blocks.
  if (contents == resident.contents) return false;
  resident.contents = contents;
  if (persistence.on_change(change) == Persistence::Action::write_block) {
    commit.write(change.block, layout_.kind_of(change.block), contents);
    set_dirty(change.block, resident, false);
    return false;
  }
  const bool was_clean = !resident.dirty;
  set_dirty(change.block, resident, true);
  resident.dirty_slots.set(change.index);
  return was_clean;
}

void TreeUpdater::update_path(const Job& job, Commit& commit) {
  BlockNumber child = layout_.counter_of(job.block).block;
  for (unsigned level = 0; level < scheme_.reach; ++level) {
    update_parent(child, commit);
    if (const std::optional<Slot> parent = layout_.parent_of(child)) child = parent->block;
  }
  count_hashes(job);
}

void TreeUpdater::count_hashes(const Job& job) {
  tally().add(node_updates, job.node_updates);
  tally().add(hash_time, hashes_for(job) * scheme_.hash_time);
}

// Lazy computing (SCUE §IV-A1): only a block that leaves the chip needs its HMAC.
void TreeUpdater::complete(Commit& commit) {
  if (scheme_.recovery_aid) {
    scheme_.recovery_aid->seal(commit);
    for (const BlockNumber block : scheme_.recovery_aid->take_reads()) {
      send(queue_port, BlockRead{block.value, block, BlockKind::shadow});
    }
  }
  if (!scheme_.tree || scheme_.tree->signer() == nullptr) return;
  for (BlockWrite& write : commit.blocks) {
    if (write.kind != BlockKind::counter && write.kind != BlockKind::tree) continue;
    scheme_.tree->sign(write, store_.at(write.block).entry);
    scheme_.tree->pack(write);
  }
}

void TreeUpdater::send_down(Commit commit) {
  commit.inside_epoch = !rootless_.empty();
  send(lane_port, std::move(commit));
}

}  // namespace secnvm::tree_updater

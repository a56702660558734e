// PCB-after-WPQ (Thoth §IV-C). A write's counter and MAC first wait in the queue's entries for
// their two metadata blocks, where all changes to one block merge. A block that leaves with many of
// them is written in place. One with few hands them to the combining buffer.
//
// A fixed number of these entries wait, and the oldest leaves when another comes. So what is
// written follows from the order of the commits alone, as the functional warm-up needs.
//
// By default they are the metadata's two thirds of the entries below the watermark. They need no
// bank in order to leave, and a full queue holds them on top of its entries, where hardware would
// hand them on early. Many changes are all of a block's, or as many as fill a PUB block; a block is
// also written in place while the PUB is full. An update goes to the buffer once, with the first of
// its two blocks that hands it over, and the status bit goes to the first of a block's updates that
// gets there. Recovery merges the waiting updates last.
#include <deque>

#include "kernel/mechanism.h"
#include "kernel/tally.h"
#include "layout/on_chip/adr_domain.h"
#include "partial_update_buffer/entry_format.h"
#include "policies/persistence/pcb_position.h"

namespace secnvm::pub {
namespace {

// The default is the metadata's two thirds of the half of the queue that waits before it drains.
const Share waiting_share{
    policy_section,
    "pcb.waiting_share",
    "33%",
    "0%",
    "90%",
    "With the combining buffer after the queue, counter blocks and MAC blocks wait in this part of "
    "the entries that metadata can take; at least two."};
const Count in_place_updates{
    policy_section,
    "pcb.in_place_updates",
    "0",
    "0",
    "512",
    "A waiting block with so many changes is written in place, as is one that has changed "
    "throughout. 0: as many as fill a block of the PUB, which costs a write too."};
const Statistic waiting_merges =
    policy_section.sum("pcb.waiting.merges", "changes",
                       "Changes of a counter or a MAC whose block was waiting in the queue.");
const Statistic written_in_place =
    policy_section.sum("pcb.waiting.written_in_place", "blocks",
                       "Waiting blocks that left for their own place, and not for the PUB.");

// Two words for each waiting update, as in the combining buffer.
const Register waiting_registers = declare_registers(12, "updates in the queue");

uint64_t open_to_metadata(const Settings& settings) {
  if (metadata_entries(settings) > 0) return metadata_entries(settings);
  const uint64_t entries = queue_size(settings)(settings);
  return entries - std::min(entries, combining_blocks(settings));
}

class AfterQueue final : public PcbPosition {
 public:
  AfterQueue(const Settings& settings, const Scheme& scheme)
      : scheme_(scheme),
        in_place_updates_(in_place_updates(settings)),
        capacity_(std::max<uint64_t>(waiting_share(settings).of(open_to_metadata(settings)), 2)) {}

  [[nodiscard]] uint64_t waiting_entries() const override { return capacity_; }
  // No write waits for the PUB: while that is full, blocks are written in place.
  [[nodiscard]] uint64_t room(const Combiner& /*combiner*/) const override { return UINT32_MAX; }

  Displaced take(const PartialUpdate& update, CounterAndMac<bool> lagging, Commit& commit,
                 Combiner& combiner) override {
    observe(commit);
    Waiting arrival{update, commit.origin, {}};
    if (lagging.counter && scheme_.counter_persistence->logs_partial_updates()) {
      arrival.in.counter = scheme_.layout.counter_of(update.data).block;
    }
    if (lagging.mac && scheme_.mac_persistence->logs_partial_updates()) {
      arrival.in.mac = scheme_.layout.mac_of(update.data).block;
    }
    Displaced displaced;
    if (arrival.is_done()) return displaced;
    while (!fits(arrival)) send_on_oldest(combiner, displaced);
    admit(arrival, commit);
    return displaced;
  }

  // A block that is written whole, for whatever reason, takes all its changes along.
  void observe(Commit& commit) override {
    for (const BlockWrite& write : commit.blocks) {
      const auto entry = entry_for(write.block);
      if (entry == entries_.end()) continue;
      entries_.erase(entry);
      for (const size_t slot : slots_in(write.block)) {
        Blocks& in = slots_[slot].in;
        (in.counter == write.block ? in.counter : in.mac).reset();
        if (slots_[slot].is_done()) store(slot, commit);
      }
    }
  }

  [[nodiscard]] std::vector<PartialUpdate> held_in(const DurableImage& image) const override {
    std::vector<PartialUpdate> updates;
    for (const uint64_t word : image.nonzero(waiting_registers.file)) {
      const Register first = waiting_registers + word;
      if (word % 2 == 0) {
        updates.push_back(EntryFormat::from(image.read(first), image.read(first + 1)));
      }
    }
    return updates;
  }

  void replace_macs(const MacOf& mac_of, Commit& commit) override {
    for (size_t slot = 0; slot < slots_.size(); ++slot) {
      if (slots_[slot].is_done()) continue;
      slots_[slot].update.second_level_mac = mac_of(slots_[slot].update);
      store(slot, commit);
    }
  }

  void serialize(Archive& archive) override { archive(entries_, slots_); }

 private:
  using Blocks = CounterAndMac<std::optional<BlockNumber>>;

  // A metadata block in the queue. Its copy on chip is dirty for as long as it is here.
  struct Entry {
    BlockNumber block;
    // WTSC's status bit. Updates reach the PUB in another order than they came, so the duty to see
    // the block written goes to the first that gets there, and not to the one that dirtied it.
    bool has_duty = false;
    bool leaving = false;  // Its write-back is on the way, and takes an ordinary entry.
  };

  // A data block's latest update, which is a bit in the mask of one entry or two.
  struct Waiting {
    PartialUpdate update;
    Origin origin = Origin::program;
    Blocks in;

    [[nodiscard]] bool is_done() const { return !in.counter && !in.mac; }
  };

  std::deque<Entry>::iterator entry_for(BlockNumber block) {
    return std::find_if(entries_.begin(), entries_.end(),
                        [&](const Entry& entry) { return entry.block == block; });
  }

  [[nodiscard]] std::vector<size_t> slots_in(BlockNumber block) const {
    std::vector<size_t> found;
    for (size_t slot = 0; slot < slots_.size(); ++slot) {
      if (slots_[slot].in.counter == block || slots_[slot].in.mac == block) found.push_back(slot);
    }
    return found;
  }

  bool fits(const Waiting& arrival) {
    uint64_t needed = std::count_if(entries_.begin(), entries_.end(),
                                    [](const Entry& entry) { return !entry.leaving; });
    for (const std::optional<BlockNumber>& block : {arrival.in.counter, arrival.in.mac}) {
      if (block && entry_for(*block) == entries_.end()) ++needed;
    }
    return needed <= capacity_;
  }

  void admit(const Waiting& arrival, Commit& commit) {
    if (arrival.in.counter) enter(*arrival.in.counter, arrival.update.status.counter);
    if (arrival.in.mac) enter(*arrival.in.mac, arrival.update.status.mac);
    auto slot = std::find_if(slots_.begin(), slots_.end(), [&](const Waiting& older) {
      return !older.is_done() && older.update.data == arrival.update.data;
    });
    if (slot == slots_.end()) {
      slot = std::find_if(slots_.begin(), slots_.end(), std::mem_fn(&Waiting::is_done));
    }
    if (slot == slots_.end()) slot = slots_.emplace(slot);
    *slot = arrival;
    store(slot - slots_.begin(), commit);
  }

  void enter(BlockNumber block, bool turned_dirty) {
    if (entry_for(block) == entries_.end()) return entries_.push_back({block, turned_dirty});
    tally_.add(waiting_merges);
  }

  void send_on_oldest(Combiner& combiner, Displaced& displaced) {
    Entry& oldest = *std::find_if(entries_.begin(), entries_.end(),
                                  [](const Entry& entry) { return !entry.leaving; });
    const std::vector<size_t> changed = slots_in(oldest.block);
    if (changed.size() < worth_a_write(oldest.block, combiner) &&
        changed.size() <= combiner.free_entries()) {
      for (const size_t slot : changed) combine(slot, combiner, displaced.commits.emplace_back());
      return;
    }
    oldest.leaving = true;
    displaced.in_place.push_back(oldest.block);
    tally_.add(written_in_place);
    in_place_.fire();
  }

  [[nodiscard]] uint64_t worth_a_write(BlockNumber block, const Combiner& combiner) const {
    const Layout& layout = scheme_.layout;
    const uint64_t all =
        layout.kind_of(block) == BlockKind::mac ? macs_per_block : layout.blocks_per_page();
    return std::min(all, in_place_updates_ > 0 ? in_place_updates_ : combiner.entries_per_block());
  }

  // An entry of the PUB has both counter and MAC, so the update leaves its other block too.
  void combine(size_t slot, Combiner& combiner, Commit& commit) {
    PartialUpdate update = slots_[slot].update;
    const Blocks in = std::exchange(slots_[slot].in, {});
    update.status = {in.counter && leave(*in.counter), in.mac && leave(*in.mac)};
    commit.origin = slots_[slot].origin;
    store(slot, commit);
    combiner.combine(update, commit);
  }

  // Tells whether the update takes the duty along.
  bool leave(BlockNumber block) {
    const auto entry = entry_for(block);
    const bool has_duty = std::exchange(entry->has_duty, false);
    if (slots_in(block).empty()) entries_.erase(entry);
    return has_duty;
  }

  void store(size_t slot, Commit& commit) const {
    const PartialUpdate update = slots_[slot].is_done() ? PartialUpdate{} : slots_[slot].update;
    commit.set(waiting_registers + 2 * slot, update.second_level_mac);
    commit.set(waiting_registers + (2 * slot + 1), EntryFormat::tag_of(update));
  }

  const Scheme& scheme_;
  const uint64_t in_place_updates_;
  const uint64_t capacity_;
  const Tally tally_;
  const Mechanism in_place_{"waiting block written in place"};

  // Both start empty after a crash. Recovery has merged what the registers still hold, and merging
  // it again does no harm.
  std::deque<Entry> entries_;  // Oldest first.
  std::vector<Waiting> slots_;
};

const bool registered =
    strain(in_place_updates, "3") &&
    pcb_position_axis.add<AfterQueue>(
        "after-queue", "Once its counter block or MAC block leaves the queue with few changes.");

}  // namespace
}  // namespace secnvm::pub

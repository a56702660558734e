// The cache's side of a PUB eviction (Thoth §IV-B): tell how the copies stand, and write back the
// blocks that the buffer asks for. Neither counts as a use of the cache.
#include "tree_updater/tree_updater.h"

namespace secnvm::tree_updater {

template <class Compare>
CopyState TreeUpdater::copy_state(Slot slot, Compare same_value) const {
  const Resident* resident = store_.find(slot.block);
  if (resident == nullptr) return {};
  if (resident->state != Resident::State::verified && !deferred_.has(slot.block)) return {};
  return {resident->cached || resident->dirty, resident->dirty, resident->dirty_slots[slot.index],
          same_value(resident->contents, slot.index)};
}

void TreeUpdater::receive(const CopyQuery& query) {
  CopyStates answer;
  for (const PartialUpdate& update : query.updates) {
    const auto same_minor = [&](const Block& counters, size_t index) {
      return scheme_.counters->minors().get(counters, index) == update.minor;
    };
    const auto same_mac = [&](const Block& macs, size_t index) {
      return scheme_.mac->second_level(mac_in(macs, index)) == update.second_level_mac;
    };
    answer.states.push_back({copy_state(layout_.counter_of(update.data), same_minor),
                             copy_state(layout_.mac_of(update.data), same_mac)});
  }
  send(lane_port, std::move(answer));
}

// A block that the PUB answers for needs no hash to be written back, so it is sealed at once.
void TreeUpdater::receive(const PersistBlocks& request) {
  for (const BlockNumber block : request.blocks) {
    const Resident* resident = store_.find(block);
    if (resident == nullptr || !resident->dirty) continue;
    write_back(block);
    ensure(!resident->dirty, "the PUB's head moves behind the write-backs that it asked for");
  }
  send(lane_port, BlocksPersisted{});
}

}  // namespace secnvm::tree_updater

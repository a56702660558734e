#include "workloads/structures/map.h"

namespace secnvm {

MapSpace::MapSpace(const Plan& plan, const IndexShape& shape) {
  // With the default payload, a run of them is as long as one of libpmemobj's chunks, 256 KiB.
  constexpr uint64_t most_keys_in_a_run = 2048;
  const uint64_t room = plan.heap.bytes() - heap_offset::data;
  const uint64_t key_bytes = plan.slot_bytes + shape.table_bytes_per_key;
  const auto node_run_bytes = [&](uint64_t keys) {
    return (shape.nodes_for(keys) * shape.node_bytes + max_block_bytes - 1) / max_block_bytes *
           max_block_bytes;
  };
  uint64_t run_keys = std::min(most_keys_in_a_run, room / key_bytes);
  while (node_run_bytes(run_keys) + run_keys * key_bytes > room) --run_keys;

  const uint64_t node_run = node_run_bytes(run_keys);
  const uint64_t both_runs = node_run + run_keys * key_bytes;
  const uint64_t left = room % both_runs;
  const uint64_t keys = room / both_runs * run_keys + (left - std::min(left, node_run)) / key_bytes;
  const uint64_t stride = node_run + run_keys * plan.slot_bytes;
  nodes = {node_pool_header,      heap_offset::data,         shape.node_bytes,
           shape.nodes_for(keys), shape.nodes_for(run_keys), stride};
  payloads = {
      payload_pool_header, heap_offset::data + node_run, plan.slot_bytes, keys, run_keys, stride};
  table = payloads.slot(keys - 1) + plan.slot_bytes;
}

void IndexAudit::add_in_order(uint64_t key_offset, uint64_t payload_offset) {
  const uint64_t key = heap.word(key_offset);
  heap.require(entries.empty() || entries.back().first < key, "a key is out of order", key_offset);
  entries.emplace_back(key, heap.word(payload_offset));
}

void Map::execute(Transaction& transaction) {
  const MapRequest request = requests_.next();
  const Index& index = *layout_.index;
  switch (request.kind) {
    case MapRequest::Kind::insert: {
      const uint64_t slot = layout_.payloads.allocate(transaction);
      index.insert(transaction, request.key, slot);
      transaction.write(slot, plan_.payload(request.tag));
      break;
    }
    case MapRequest::Kind::update:
      transaction.write(index.find(transaction, request.key), plan_.payload(request.tag));
      break;
    case MapRequest::Kind::erase:
      layout_.payloads.release(transaction, index.erase(transaction, request.key));
      break;
  }
}

MapModel::MapModel(const Plan& plan, MapLayout layout)
    : plan_(plan), layout_(std::move(layout)), requests_(plan, layout_.payloads.slots) {
  draw();
}

void MapModel::advance() {
  if (interrupted_.kind == MapRequest::Kind::erase) {
    tags_.erase(interrupted_.key);
  } else {
    tags_[interrupted_.key] = interrupted_.tag;
  }
  draw();
}

void MapModel::draw() {
  interrupted_ = requests_.next();
  requested_keys_.insert(interrupted_.key);
}

void MapModel::compare(RecoveredHeap& heap) const {
  IndexAudit audit{heap, PoolAudit(layout_.index->nodes(), heap), requested_keys_, {}};
  layout_.index->audit(audit);
  audit.nodes.finish();

  if (audit.entries.size() != tags_.size()) {
    throw Inconsistency("the map holds " + std::to_string(audit.entries.size()) +
                        " keys, but the committed transactions left " +
                        std::to_string(tags_.size()));
  }
  std::sort(audit.entries.begin(), audit.entries.end());
  PoolAudit payloads(layout_.payloads, heap);
  auto entry = audit.entries.begin();
  for (const auto& [key, tag] : tags_) {
    const auto [found_key, slot] = *entry++;
    if (found_key != key) {
      throw Inconsistency("the map holds key " + std::to_string(found_key) +
                          " where the committed transactions left " + std::to_string(key));
    }
    payloads.claim(slot);
    plan_.require_payload(heap, slot, tag);
  }
  payloads.finish();
}

}  // namespace secnvm

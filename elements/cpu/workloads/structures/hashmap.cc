// A chained hash table, with a bucket for each key of the range so that it never has to grow.
#include "workloads/structures/map.h"

namespace secnvm::structures::hashmap {
namespace {

// A node's fields.
constexpr uint64_t next_at = 0;
constexpr uint64_t key_at = 8;
constexpr uint64_t payload_at = 16;
constexpr uint64_t node_bytes = 32;

class HashMap : public Index {
 public:
  static constexpr IndexShape shape{node_bytes, [](uint64_t keys) { return keys; }, false,
                                    word_bytes};

  explicit HashMap(const MapSpace& space)
      : Index(space), table_(space.table), buckets_(space.payloads.slots) {}

  void insert(Transaction& transaction, uint64_t key, uint64_t payload) const override {
    // Like any put, it must see that the key is not there yet.
    const uint64_t link = search(transaction, key).link;
    const uint64_t node = nodes().allocate(transaction);
    transaction.write(node, {0, key, payload});
    transaction.write(link, node);
  }

  uint64_t find(Transaction& transaction, uint64_t key) const override {
    return transaction.follow(search(transaction, key).node, payload_at);
  }

  uint64_t erase(Transaction& transaction, uint64_t key) const override {
    const auto [link, node] = search(transaction, key);
    const uint64_t payload = transaction.follow(node, payload_at);
    transaction.write(link, transaction.follow(node, next_at));
    nodes().release(transaction, node);
    return payload;
  }

  void audit(IndexAudit& audit) const override {
    RecoveredHeap& heap = audit.heap;
    std::unordered_set<uint64_t> seen;
    for (const uint64_t requested : audit.requested_keys) {
      const uint64_t bucket = bucket_of(requested);
      if (!seen.insert(bucket).second) continue;
      for (uint64_t node = heap.word(bucket); node != 0; node = heap.word(node + next_at)) {
        audit.nodes.claim(node);
        const uint64_t key = heap.word(node + key_at);
        heap.require(bucket_of(key) == bucket, "a key is in the wrong chain", node);
        audit.entries.emplace_back(key, heap.word(node + payload_at));
      }
    }
  }

 private:
  struct Place {
    uint64_t link;  // the word that points to the node
    uint64_t node;  // null at the end of the chain
  };

  [[nodiscard]] uint64_t bucket_of(uint64_t key) const {
    return table_ + Random::mix(key) % buckets_ * word_bytes;
  }

  Place search(Transaction& transaction, uint64_t key) const {
    transaction.compute(instructions_per::hash);
    Place place{bucket_of(key), 0};
    place.node = transaction.read(place.link);
    while (place.node != 0 && transaction.follow(place.node, key_at) != key) {
      place = {place.node + next_at, transaction.follow(place.node, next_at)};
    }
    return place;
  }

  uint64_t table_;
  uint64_t buckets_;
};

const bool registered = workload.add<MapWorkload<HashMap>>(
    "hashmap", "A chained hash table under transactions. A stand-in for WHISPER's program.");

}  // namespace
}  // namespace secnvm::structures::hashmap

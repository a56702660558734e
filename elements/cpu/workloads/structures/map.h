// A key-value store: an index leads from each key to a payload in a pool of its own.
#pragma once

#include <map>
#include <set>

#include "workloads/structures/map_requests.h"
#include "workloads/transactions/container_source.h"
#include "workloads/transactions/pool.h"

namespace secnvm {

// The words of the root block.
inline constexpr uint64_t index_root = heap_offset::root;
inline constexpr uint64_t node_pool_header = index_root + word_bytes;
inline constexpr uint64_t payload_pool_header = node_pool_header + Pool::header_bytes;

// A walk over a recovered index.
struct IndexAudit {
  // For a search tree, whose walk must meet the keys in ascending order.
  void add_in_order(uint64_t key_offset, uint64_t payload_offset);

  RecoveredHeap& heap;
  PoolAudit nodes;
  // Every key that a transaction can have touched, for an index too sparse to scan.
  const std::set<uint64_t>& requested_keys;
  // Each key found, with where its payload is.
  std::vector<std::pair<uint64_t, uint64_t>> entries;
};

// What an index needs of the heap, for a range of keys.
struct IndexShape {
  uint64_t node_bytes;
  uint64_t (*nodes_for)(uint64_t keys);
  // Whether its shape depends on past deletes, and not only on the keys that it holds.
  bool rebalances = false;
  uint64_t table_bytes_per_key = 0;
};

// Nodes and payloads lie in alternating runs, as an allocator with size classes leaves them. So the
// heap's size sets the range of keys, and moves no slot. An index's table comes after the last run.
struct MapSpace {
  MapSpace(const Plan& plan, const IndexShape& shape);

  Pool nodes{};
  Pool payloads{};  // a slot for each key of the range
  uint64_t table = 0;
  MapFill fill;
  uint64_t filled_nodes = 0;  // the most that the fill can need
};

// Keeps all its state in the heap, where zeros are the empty index. An implementation has a
// `shape`, and is made from the MapSpace for that.
class Index {
 public:
  explicit Index(const MapSpace& space) : nodes_(space.nodes) {}
  virtual ~Index() = default;

  // The key is absent for insert, and present for the others, which give its payload's offset.
  virtual void insert(Transaction& transaction, uint64_t key, uint64_t payload) const = 0;
  virtual uint64_t find(Transaction& transaction, uint64_t key) const = 0;
  virtual uint64_t erase(Transaction& transaction, uint64_t key) const = 0;
  // For a tree, which then fills faster: the node that a search visits next, or null.
  virtual uint64_t toward(Transaction& /*transaction*/, uint64_t /*node*/, uint64_t /*key*/) const {
    return 0;
  }

  // Checks the invariants, claims each node, and lists the entries.
  virtual void audit(IndexAudit& audit) const = 0;

  [[nodiscard]] const Pool& nodes() const { return nodes_; }

 private:
  Pool nodes_;
};

struct MapLayout {
  template <class ConcreteIndex>
  static MapLayout of(const Plan& plan) {
    const MapSpace space(plan, ConcreteIndex::shape);
    return {std::make_unique<ConcreteIndex>(space), space};
  }

  std::unique_ptr<Index> index;
  MapSpace space;
};

class Map {
 public:
  Map(const Plan& plan, MapLayout layout)
      : plan_(plan),
        layout_(std::move(layout)),
        requests_(plan, layout_.space.payloads.slots, layout_.space.fill) {}

  void fill(Transaction& transaction);
  void execute(Transaction& transaction);

  [[nodiscard]] uint64_t items() const { return requests_.stored_keys(); }
  [[nodiscard]] uint64_t dense_bytes() const { return layout_.space.table; }

  void serialize(Archive& archive) { archive(requests_); }

 private:
  void apply(Transaction& transaction, const std::vector<FillStep>& steps) const;

  Plan plan_;
  MapLayout layout_;
  MapRequests requests_;
};

class MapModel : public Model {
 public:
  MapModel(const Plan& plan, MapLayout layout);

  void advance() override;
  void compare(RecoveredHeap& heap) const override;

 private:
  void draw();

  Plan plan_;
  MapLayout layout_;
  MapRequests requests_;
  MapRequest interrupted_{};  // the one after the last committed
  std::set<uint64_t> requested_keys_;
  std::map<uint64_t, uint64_t> tags_;
};

// A Map or a MapModel over one kind of index.
template <class Base, class ConcreteIndex>
struct Indexed : Base {
  explicit Indexed(const Plan& plan) : Base(plan, MapLayout::of<ConcreteIndex>(plan)) {}
};

template <class ConcreteIndex>
using MapWorkload =
    ContainerWorkload<Indexed<Map, ConcreteIndex>, Indexed<MapModel, ConcreteIndex>>;

}  // namespace secnvm

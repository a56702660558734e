#include "partial_update_buffer/combining_buffer.h"

#include "layout/on_chip/adr_domain.h"

namespace secnvm::pub {
namespace {

// With its bounds in registers, a block that is not yet full needs no padding at a crash.
const Register first_register = declare_registers(4, "combining buffer");
const Register end_register = first_register + 1;
const Register entry_registers = first_register + 2;

}  // namespace

CombiningBuffer::CombiningBuffer(const Settings& settings, const Layout& layout,
                                 const EntryFormat& format, const DurableImage& image)
    : layout_(layout),
      entries_per_block_(format.entries_per_block()),
      capacity_(combining_blocks(settings) * entries_per_block_),
      first_(image.read(first_register)) {
  entries_.resize(image.read(end_register) - first_);
  for (size_t position = 0; position < entries_.size(); ++position) {
    const Register words = registers_of(position);
    entries_[position] = EntryFormat::from(image.read(words), image.read(words + 1));
  }
}

bool CombiningBuffer::merge(const PartialUpdate& update, const MergeRule& rule, Commit& commit) {
  const auto older =
      std::find_if(entries_.begin(), entries_.end(),
                   [&](const PartialUpdate& entry) { return entry.data == update.data; });
  if (older == entries_.end()) return false;

  const BlockNumber counter_block = layout_.counter_of(update.data).block;
  const BlockNumber mac_block = layout_.mac_of(update.data).block;
  CounterAndMac<bool> younger;
  for (auto entry = older + 1; entry != entries_.end(); ++entry) {
    younger.counter |=
        entry->status.counter && layout_.counter_of(entry->data).block == counter_block;
    younger.mac |= entry->status.mac && layout_.mac_of(entry->data).block == mac_block;
  }
  const CounterAndMac<bool> status{
      rule.status({older->status.counter, update.status.counter, younger.counter}),
      rule.status({older->status.mac, update.status.mac, younger.mac})};
  *older = update;
  older->status = status;
  store(older - entries_.begin(), commit);
  return true;
}

void CombiningBuffer::append(const PartialUpdate& update, Commit& commit) {
  entries_.push_back(update);
  store(entries_.size() - 1, commit);
  commit.set(end_register, first_ + entries_.size());
}

std::vector<PartialUpdate> CombiningBuffer::take_oldest_block(Commit& commit) {
  const auto end = entries_.begin() + static_cast<ptrdiff_t>(entries_per_block_);
  std::vector<PartialUpdate> block(entries_.begin(), end);
  entries_.erase(entries_.begin(), end);
  first_ += entries_per_block_;
  commit.set(first_register, first_);
  return block;
}

Register CombiningBuffer::registers_of(size_t position) const {
  return entry_registers + 2 * ((first_ + position) % capacity_);
}

void CombiningBuffer::store(size_t position, Commit& commit) const {
  commit.set(registers_of(position), entries_[position].second_level_mac);
  commit.set(registers_of(position) + 1, EntryFormat::tag_of(entries_[position]));
}

}  // namespace secnvm::pub

#include "traces/trace.h"

namespace secnvm {
namespace {

constexpr size_t operations_per_batch = 512;

// A batch does not end in compute, because the next record may be an access of its last
// instruction.
bool is_full(const Batch& batch) {
  return batch.operations.size() >= operations_per_batch && !batch.ends_in_compute();
}

}  // namespace

Trace::Trace(const Settings& settings, const std::string& path, CorePlace place)
    : reader_(settings, path),
      space_(settings, place, origin().addresses),
      warmup_(trace_warmup(settings)) {}

bool Trace::next(Batch& batch) {
  roles_.clear();
  TraceBatch collector(batch, roles_, space_, counts_);
  const bool warming = warming_up();
  const uint64_t before = counts_.operations;
  const uint64_t end =
      warming ? std::min(warmup_, before - before % warmup_grain + warmup_grain) : UINT64_MAX;
  while (!is_full(batch) && counts_.operations < end) {
    if (!reader_.read(collector)) {
      check_at_end();
      break;
    }
  }
  tally_.add(operations_begun, counts_.operations - before);
  if (warming) warmup_instructions_ = counts_.instructions;
  return !batch.operations.empty();
}

void Trace::map_pages(TraceReader ahead) {
  // The copy has the same page table, but keeps marks of the stack from taking effect early.
  AddressSpace space = space_;
  Batch batch;
  std::vector<Role> roles;
  TraceCounts counts;
  TraceBatch collector(batch, roles, space, counts);
  while (ahead.read(collector)) {
    batch.operations.clear();
    batch.bytes.clear();
    roles.clear();
  }
}

void Trace::check_at_end() const {
  if (counts_.instructions == 0 && counts_.operations == 0) reader_.refuse_as_empty();
  const bool measured = counts_.operations > warmup_ || counts_.instructions > warmup_instructions_;
  if (warming_up() || !measured) {
    throw InputError(reader_.name() + " has " + std::to_string(counts_.operations) +
                     " operations, so trace.warmup = " + std::to_string(warmup_) +
                     " leaves nothing to measure");
  }
}

void Trace::warn_if_never_flushed(std::vector<std::string>& warnings) const {
  if (counts_.flushes == 0) {
    warnings.push_back(
        reader_.name() +
        " has no flush, so under core.persistency = explicit its stores reach the NVM only when "
        "the caches evict them; strict or epoch would show what it costs to make them persistent");
  }
}

void Trace::serialize(Archive& archive) {
  archive(reader_, space_, counts_, warmup_instructions_, roles_);
}

}  // namespace secnvm

#include "workloads/synthetic/store_stream.h"

#include "kernel/block.h"
#include "kernel/machine.h"
#include "workloads/chance.h"

namespace secnvm {
namespace {

const Size hot_set{workload_section,
                   "workload.hot_set",
                   "128KiB",
                   "256B",
                   "1TiB",
                   "For synthetic and the stand-ins: the heap that is stored to again and again."};
const Share sequential_share{workload_section,
                             "workload.sequential_share",
                             "50%",
                             "0%",
                             "100%",
                             "For synthetic and the stand-ins: the moves within the hot set that "
                             "go to the next line. The rest go to a random one."};

const Size stack_size{
    workload_section, "workload.stack_size",
    "1KiB",           "256B",
    "1GiB",           "For synthetic and the stand-ins: the stack, which is stored to at random."};

constexpr uint64_t instructions_per_operation = 1000;

constexpr uint32_t operand_bytes = 8;

}  // namespace

StoreStream::StoreStream(const Settings& settings, uint64_t core, uint64_t cores,
                         StoreProfile (*profile_for)(const Settings&))
    : profile_(profile_for(settings)),
      stack_bytes_(stack_size(settings) / max_block_bytes * max_block_bytes),
      heap_(settings, core, cores, stack_bytes_ + hot_set(settings) + max_block_bytes,
            Mapping::anonymous),
      hot_lines_(hot_set(settings) / heap_.block_bytes()),
      cold_lines_(std::min(profile_.cold_data.bytes / heap_.block_bytes(),
                           (heap_.bytes() - stack_bytes_) / heap_.block_bytes() - hot_lines_)),
      sequential_(sequential_share(settings)),
      progress_(settings),
      random_(seed(settings), core) {}

bool StoreStream::next(Batch& batch) {
  if (progress_.finished()) return false;
  const uint64_t done = progress_.advance();
  batch.cycles_per_instruction = profile_.cycles_per_instruction;
  // Fractions of an access carry over, so the rates are exact. Only the places are random.
  const auto share_of = [&](Fraction rate) { return rate.of(done + 1) - rate.of(done); };
  uint64_t heap_stores = share_of(profile_.heap_stores);
  uint64_t stack_stores = share_of(profile_.stack_stores);
  uint64_t loads = share_of(profile_.cold_data.loads);
  uint32_t since_access = 0;
  // A copy stays in a register, where the member would be stored after every draw.
  Random random = random_;
  for (uint64_t left = instructions_per_operation; left > 0; --left) {
    const uint64_t draw = random.below(left);
    if (draw >= heap_stores + stack_stores + loads) {
      ++since_access;
      continue;
    }
    batch.compute(std::exchange(since_access, 0));
    random_ = random;
    if (draw < heap_stores) {
      --heap_stores;
      heap_.add(batch, Operation::Kind::store, draw_heap_offset(), operand_bytes);
    } else if (draw < heap_stores + stack_stores) {
      --stack_stores;
      heap_.add(batch, Operation::Kind::store, draw_stack_offset(), operand_bytes).on_stack = true;
    } else {
      --loads;
      add_load(batch);
    }
    random = random_;
  }
  batch.compute(since_access);
  random_ = random;
  return true;
}

void StoreStream::add_load(Batch& batch) {
  Operation& load = heap_.add(batch, Operation::Kind::load,
                              offset_of(draw_cold_line(next_cold_load_)), operand_bytes);
  const Fraction dependent = profile_.cold_data.dependent;
  load.dependent = dependent.millionths != 0 && happens(dependent, random_);
  if (load.dependent) load.loads_back = 1;
}

uint64_t StoreStream::draw_stack_offset() {
  return random_.below(stack_bytes_ / operand_bytes) * operand_bytes;
}

uint64_t StoreStream::draw_heap_offset() {
  if (!happens(profile_.same_line, random_)) move_to_another_line();
  const uint64_t word = random_.below(heap_.block_bytes() / operand_bytes);
  return offset_of(line_) + word * operand_bytes;
}

void StoreStream::move_to_another_line() {
  if (happens(profile_.cold, random_)) {
    line_ = draw_cold_line(next_cold_store_);
    return;
  }
  line_ = hot_line_ =
      happens(sequential_, random_) ? (hot_line_ + 1) % hot_lines_ : random_.below(hot_lines_);
}

uint64_t StoreStream::draw_cold_line(uint64_t& next) {
  const Fraction jumps = profile_.cold_data.jumps;
  if (jumps.millionths != 0 && happens(jumps, random_)) next = random_.below(cold_lines_);
  return hot_lines_ + next++ % cold_lines_;
}

}  // namespace secnvm

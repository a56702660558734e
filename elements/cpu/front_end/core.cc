#include "front_end/core.h"

#include "front_end/statistics.h"

namespace secnvm {
namespace {

namespace counted = front_end_statistics;
using Kind = Operation::Kind;

// How far ahead the core preloads what the model will need. An even number, since in most
// programs accesses alternate with computation.
constexpr size_t look_ahead = 4;

Core::State waiting_for(Kind kind) {
  if (kind == Kind::load) return Core::State::waits_for_load;
  return kind == Kind::store ? Core::State::waits_for_store : Core::State::waits_for_flush;
}

}  // namespace

Core::Core(const Settings& settings, CorePlace place, CoreId id, TraceGroup& traces,
           MemorySystem& memory, Statistics& statistics)
    : id_(id),
      memory_(memory),
      statistics_(statistics),
      reorder_window_(core_reorder_window(settings)),
      run_ahead_(core_run_ahead(settings)),
      program_(settings, place, traces, statistics),
      clock_(core_frequency(settings), core_issue_width(settings)),
      loads_(core_load_queue(settings)),
      stores_(core_store_buffer(settings)),
      flushes_(core_flush_queue(settings)),
      epoch_(settings),
      prefetcher_(settings),
      made_up_data_(made_up_data_of(settings, place)) {}

void Core::run(Time now) {
  now_ = now;
  state_ = State::running;
  clock_.stall_until(now);
  while (step()) {
  }
}

bool Core::step() {
  if (time() > now_ + run_ahead_) return stop(State::asleep);
  if (prefetcher_.has_request()) return prefetch();
  if (epoch_.ending()) return end_epoch();
  if (program_.between_batches()) return turn_batch();
  const Operation& operation = program_.operation();
  if (!keep_within_window()) return false;
  if (operation.dependent && done_ == 0 && !await_address(operation)) return false;
  if (operation.kind == Kind::compute) return compute();
  return operation.kind == Kind::fence ? fence() : touch_next_line();
}

bool Core::turn_batch() {
  program_.count_transaction(time());
  if (!measuring_since_ && !program_.next_batch_warms_up()) {
    return come_to_rest() && stop(State::warmed_up);
  }
  if (program_.fetch_batch(time())) return true;
  if (!measuring_since_) return true;
  if (!come_to_rest()) return false;
  const Time elapsed = time() - *measuring_since_;
  statistics_.raise(counted::time, elapsed.count());
  statistics_.add(counted::cycles, clock_.cycles_in(elapsed));
  return stop(State::finished);
}

bool Core::come_to_rest() {
  return end_epoch() && await_all(Kind::load) && await_all(Kind::store) && await_all(Kind::flush) &&
         catch_up();
}

bool Core::compute() {
  const uint32_t size = program_.operation().size;
  uint64_t count = size - done_;
  if (!loads_.empty()) {
    count = std::min(count, loads_.oldest().slot + reorder_window_ - clock_.slots());
  }
  clock_.issue(count);
  program_.count_instructions(count);
  done_ += static_cast<uint32_t>(count);
  if (done_ == size) {
    done_ = 0;
    program_.advance();
  }
  return true;
}

bool Core::fence() {
  if (!fence_since_) fence_since_ = time();
  if (!end_epoch() || !await_all(Kind::flush)) return false;
  statistics_.add(counted::fence_stall, time() - *fence_since_);
  fence_since_.reset();
  finish_operation();
  return true;
}

// The hardware's own flushes take entries of the flush queue, but no instructions.
bool Core::end_epoch() {
  epoch_.end();
  if (!epoch_.ending()) return true;
  while (epoch_.has_lines()) {
    if ((flushes_.full() && !retire_oldest(Kind::flush)) || !catch_up()) return false;
    const MemorySystem::Progress progress =
        memory_.persist(epoch_.take_line(), {id_, Kind::flush, flushes_.next_number()});
    flushes_.push({clock_.slots(), time() + progress.latency, progress.pending});
  }

  memory_.send_barrier();
  statistics_.add(counted::epochs);
  epoch_.begin_next();
  return true;
}

bool Core::touch_next_line() {
  const Operation& operation = program_.operation();
  const Kind kind = operation.kind;
  RetireQueue& queue = queue_of(kind);
  if (queue.full() && !retire_oldest(kind)) return false;

  const uint32_t size = kind == Kind::flush ? 1 : operation.size;
  const LineSpan span = memory_.span_at(operation.address + done_, size - done_);
  const bool in_epoch = epoch_.covers(operation);
  const size_t channel = in_epoch ? memory_.port().channel_of(span.line) : 0;
  if (in_epoch && epoch_.must_wait_to_store_on(channel)) {
    if (!await_all(Kind::flush)) return false;
    epoch_.older_epochs_are_durable();
  }
  if (kind == Kind::flush || !memory_.stays_private(id_, span.line)) {
    if (!catch_up()) return false;
    if (kind != Kind::flush && !memory_.port().has_room_for_evictions()) {
      return stop(State::waits_for_evictions);
    }
  } else if (time() > now_ + run_ahead_) {
    return stop(State::asleep);
  }

  const Waiter waiter{id_, kind, queue.next_number()};
  const MemorySystem::Progress progress = memory_.start(span.line, waiter);
  const Time done = std::max(time() + progress.latency, prefetcher_.arrival_of(span.line));
  queue.push({clock_.slots(), done, progress.pending});
  if (kind != Kind::flush) prefetcher_.observe(operation.address + done_);
  move_data(span);
  if (kind == Kind::store) memory_.finish_store(span.line, waiter);
  if (in_epoch) epoch_.add(span.line, channel);
  done_ += span.size;
  if (done_ == size) finish_operation();
  return true;
}

// It takes no issue slot, and is dropped where an access would have to wait.
bool Core::prefetch() {
  const LineId line = memory_.span_at(prefetcher_.request().address, 1).line;
  const Prefetch target{id_, prefetcher_.request().into};
  if (memory_.worth_prefetching(line, target)) {
    if (!catch_up()) return false;
    if (memory_.port().has_room_for_evictions()) {
      if (const auto latency = memory_.prefetch(line, target)) {
        prefetcher_.note_arrival(line, time(), *latency);
      }
    }
  }
  prefetcher_.drop_request();
  return true;
}

void Core::move_data(LineSpan span) {
  const Kind kind = program_.operation().kind;
  const uint8_t* bytes = program_.bytes();
  DataImage& image = memory_.image();
  if (kind == Kind::load && bytes != nullptr) {
    image.check_load(span, bytes + done_);
  } else if (kind == Kind::store && bytes != nullptr) {
    image.store(span, bytes + done_);
  } else if (kind == Kind::store) {
    image.store_made_up(span, made_up_data_);
  }
}

void Core::finish_operation() {
  program_.count_operation();
  if (epoch_.covers(program_.operation())) epoch_.count_store();
  memory_.preload(id_, program_.operation_ahead(look_ahead).address);
  clock_.issue(1);
  done_ = 0;
  program_.advance();
}

bool Core::keep_within_window() {
  while (!loads_.empty() && loads_.oldest().slot + reorder_window_ <= clock_.slots()) {
    if (!retire_oldest(Kind::load)) return false;
  }
  return true;
}

bool Core::retire_oldest(Kind kind) {
  RetireQueue& queue = queue_of(kind);
  if (queue.oldest().pending) return stop(waiting_for(kind));
  clock_.stall_until(queue.oldest().done);
  queue.pop();
  return true;
}

bool Core::await_address(const Operation& operation) {
  if (operation.loads_back == 0) return await_all(Kind::load);
  return await(Kind::load, loads_.done(operation.loads_back));
}

bool Core::await_all(Kind kind) { return await(kind, queue_of(kind).all_done()); }

bool Core::await(Kind kind, std::optional<Time> done) {
  if (!done) return stop(waiting_for(kind));
  clock_.stall_until(*done);
  return true;
}

bool Core::catch_up() { return time() == now_ || stop(State::asleep); }

bool Core::stop(State state) {
  state_ = state;
  return false;
}

RetireQueue& Core::queue_of(Kind kind) {
  if (kind == Kind::load) return loads_;
  return kind == Kind::store ? stores_ : flushes_;
}

void Core::serialize(Archive& archive) {
  archive(program_, clock_, loads_, stores_, flushes_, epoch_, prefetcher_, made_up_data_, state_,
          now_, done_, measuring_since_, fence_since_);
}

}  // namespace secnvm

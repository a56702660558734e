#include "hosts/sst/memhierarchy/cache_boundary.h"

#include "front_end/statistics.h"
#include "hosts/sst/memhierarchy/parameters.h"
#include "hosts/sst/whose_cores.h"
#include "kernel/text.h"
#include "layout/on_chip/adr_domain.h"
#include "policies/scheme.h"

namespace secnvm::below_caches {
namespace {

namespace counted = front_end_statistics;
using Kind = Request::Kind;

constexpr Port channel_port{1};

// What it shares with a CoreGroup, whose place it takes.
Section last_level_section() {
  Section shared;
  shared.add(llc_write_backs);
  shared.add(core_persistency);
  for (const Statistic statistic :
       {counted::time, counted::stock_flushes, counted::persists, counted::llc.misses,
        counted::llc.dirty_evictions, counted::wrong_values}) {
    shared.add(statistic);
  }
  return shared;
}

}  // namespace

const UnitType& CacheBoundary::type() {
  static const Section last_level = last_level_section();
  static const UnitType type = make_unit_type<CacheBoundary>(
      "MemController",
      "Takes the place of memHierarchy.MemController, in front of one or more secure channels. "
      "Acknowledges a flush once its line is durable, and checks every value that it reads.",
      {{"channel", PortSpec::Links::numbered,
        "To the EncryptionEngine of each of its channels, from placement.channel on."}},
      scheme_sections_and({&last_level, &cores_section, &section}));
  return type;
}

CacheBoundary::CacheBoundary(const Settings& settings)
    : window_(settings),
      metadata_(describe_metadata(settings)),
      first_channel_(channel_index(settings)),
      foreign_(whose_cores(settings) == "foreign"),
      eviction_limit_(llc_write_backs(settings)),
      queue_entries_(wpq_entries(settings)),
      warmup_time_(warmup_time(settings)),
      warmup_requests_(warmup_requests(settings)),
      last_written_(map().block_bytes()) {
  if (core_persistency(settings) != "explicit") {
    core_persistency.refuse(settings,
                            "memHierarchy's caches are write-back and pass no fence down, so only "
                            "'explicit' can be had below them; use the built-in front end");
  }
}

Stripes CacheBoundary::stripes() const { return window_.stripes(links(channel_port)); }

std::string CacheBoundary::describe() const {
  return "holds " + below_caches::describe(stripes()) + ". " + metadata_;
}

void CacheBoundary::on_start() {
  if (links(channel_port) == 0 || first_channel_ + links(channel_port) > map().channels()) {
    throw InputError(
        "a MemController needs a link to each of its channels, within nvm.channels = " +
        std::to_string(map().channels()));
  }
  if (foreign_) set_timer({}, warmup_time_);
}

// Through a timer, so that at any instant the channels' answers come first, however SST is wired.
void CacheBoundary::take(Request request) {
  waiting_.push_back(std::move(request));
  set_timer({}, {});
}

void CacheBoundary::on_timer(Timer /*timer*/) { admit_waiting(); }

void CacheBoundary::on_message(Port /*port*/, Message& message) {
  dispatch(
      message, [&](ReadResponse& response) { receive(response); },
      [&](WriteAck& ack) { receive(ack); });
  note_progress();
  admit_waiting();
}

// The caches expect no answer to a write-back, so holding up the requests behind it is the only
// way to make them feel the memory's write bandwidth.
void CacheBoundary::admit_waiting() {
  // With no warm-up, the reset that comes at the very start must not hide the first requests.
  const bool too_early =
      foreign_ && stage_ != Stage::measuring && warmup_time_ == Time{} && warmup_requests_ == 0;
  for (; !too_early && !waiting_.empty() && evictions_ < eviction_limit_; waiting_.pop_front()) {
    admit(waiting_.front());
  }
  announce_if_warm();
}

void CacheBoundary::admit(Request& request) {
  if (request.kind == Kind::flush) {
    saw_flush_ = true;
    tally().add(counted::stock_flushes);
  }
  const AddressWindow::Place place = window_.locate(request.address, links(channel_port));
  if (request.kind == Kind::read) return read(request, place);
  if (request.kind != Kind::flush || !request.data.empty()) write(request, place);
  if (request.kind == Kind::write_back) return;

  // Even a flush that brings nothing waits for an earlier write-back of its line.
  const auto newest = newest_write_.find(block_at(place));
  if (newest == newest_write_.end()) return answer(request.ticket);
  writes_.at(newest->second).waiters.push_back(request.ticket);
}

void CacheBoundary::read(Request& request, AddressWindow::Place place) {
  if (request.address % map().block_bytes() + request.size > map().block_bytes()) {
    throw InputError(
        "a read of " + std::to_string(request.size) + " bytes at " + hexadecimal(request.address) +
        " goes beyond a block of block_bytes = " + std::to_string(map().block_bytes()));
  }
  ++requests_;
  tally().add(counted::llc.misses);
  const Ticket ticket = request.ticket;
  reads_[ticket] = {std::move(request), last_written_.read(block_at(place))};
  send(channel_port[place.link], ReadRequest{ticket, place.address});
}

void CacheBoundary::write(const Request& request, AddressWindow::Place place) {
  if (request.data.size() != map().block_bytes() || request.address % map().block_bytes() != 0) {
    throw InputError("a write of " + std::to_string(request.data.size()) + " bytes came for " +
                     hexadecimal(request.address) + ", but the controller encrypts whole blocks " +
                     "of block_bytes = " + std::to_string(map().block_bytes()) +
                     ": it needs a cache above it, and takes no uncached stores");
  }
  const Block data(request.data.data(), request.data.size());
  const bool eviction = request.kind == Kind::write_back;
  ++requests_;
  saw_write_ = true;
  saw_data_ = saw_data_ || !data.is_zero();
  if (eviction) ++evictions_;
  tally().add(eviction ? counted::llc.dirty_evictions : counted::persists);

  last_written_.write(block_at(place), data);
  writes_[request.ticket] = {block_at(place), eviction, {}};
  newest_write_[block_at(place)] = request.ticket;
  send(channel_port[place.link], WriteRequest{request.ticket, place.address, data});
}

void CacheBoundary::receive(const ReadResponse& response) {
  const auto finished = reads_.extract(response.ticket);
  const Read& read = finished.mapped();
  if (response.data != read.expected) ++wrong_values_;
  const uint8_t* first = response.data.data() + read.request.address % map().block_bytes();
  answer(response.ticket, {first, first + read.request.size});
}

void CacheBoundary::receive(const WriteAck& ack) {
  const auto committed = writes_.extract(ack.ticket);
  const Write& write = committed.mapped();
  if (write.eviction) --evictions_;
  if (const auto newest = newest_write_.find(write.block);
      newest != newest_write_.end() && newest->second == ack.ticket) {
    newest_write_.erase(newest);
  }
  for (const Ticket waiter : write.waiters) answer(waiter);
}

void CacheBoundary::answer(Ticket ticket, std::vector<uint8_t> data) {
  last_answer_ = now();
  caches_->answer(ticket, std::move(data));
}

// With secnvm's own workloads above, it is the cores that end the warm-up.
void CacheBoundary::announce_if_warm() {
  if (!foreign_ || stage_ != Stage::warming_up) return;
  if (now() < warmup_time_ || requests_ < warmup_requests_) return;
  stage_ = Stage::announced;
  announce(Milestone::warmed_up);
}

void CacheBoundary::on_phase(Phase phase) {
  if (phase != Phase::measure) return;
  stage_ = Stage::measuring;
  if (requests_ > 0 || warmup_time_ > Time{}) measuring_since_ = now();
  admit_waiting();
}

void CacheBoundary::stop_measuring() {
  tally().raise(counted::time, std::max(now() - measuring_since_, Time{}).count());
}

void CacheBoundary::on_probe(Activity& activity) {
  activity.unanswered = reads_.size() + writes_.size();
  activity.busy_outside = foreign_ || now() - last_answer_ < patience;
}

void CacheBoundary::on_report(Report& report) {
  tally().add(counted::wrong_values, wrong_values_);
  report.add_wait(reads_.size(), "reads wait for data");
  report.add_wait(writes_.size(), "writes wait for their commit");
  report.add_wait(waiting_.size(), "requests wait behind write-backs");
  report.warnings = warnings_;
  add_warnings(report.warnings);
}

void CacheBoundary::add_warnings(std::vector<std::string>& warnings) {
  const std::string here = links(channel_port) == map().channels()
                               ? "the memory"
                               : "channel " + std::to_string(first_channel_);
  if (foreign_ && stage_ != Stage::measuring) {
    warnings.emplace_back("the run ended within its warm-up, so the statistics were never reset");
  }
  if (!saw_flush_) {
    warnings.push_back("no flush ever reached " + here +
                       ", so it got only the lines that the caches evicted; the result does not "
                       "show what it costs to make stores persistent");
  }
  const uint64_t writes = tally()[counted::persists] + tally()[counted::llc.dirty_evictions];
  if (foreign_ && writes > 0 && writes < 100 * queue_entries_) {
    warnings.push_back(
        "the cores ended the run, so nvm.writes lacks up to " + std::to_string(queue_entries_) +
        " blocks in each channel's write-pending queue, which can be over 1% of so short a run");
  }
  if (writes == 0) {
    warnings.push_back("no write reached " + here +
                       ": any stores stayed in the caches, which are not flushed at the end, so "
                       "the result shows the cost of reads alone");
  }
  if (saw_write_ && !saw_data_) {
    warnings.push_back("every write to " + here +
                       " was all zeros, so the stores carry no data (Ariel needs "
                       "writepayloadtrace=1): the timing holds, but a check of the values read or "
                       "recovered cannot tell old from new");
  }
}

}  // namespace secnvm::below_caches

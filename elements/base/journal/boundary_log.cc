#include "journal/boundary_log.h"

#include "kernel/machine.h"

namespace secnvm {
namespace {

constexpr RecordFormat boundary_log_format{"boundary log", 1};

}  // namespace

void BoundaryLogWriter::open() {
  if (file_.enabled()) file_.create(boundary_log_format);
}

void BoundaryLogWriter::record(const BoundaryEvent& event) {
  file_.word(static_cast<uint64_t>(event.kind));
  file_.word(event.time.count());
  file_.word(event.block.value);
  file_.word(event.write);
  file_.bytes(event.value.data(), event.value.size());
}

BoundaryLogReader::BoundaryLogReader(const std::string& path, const Settings& settings)
    : file_(path_for_channel(path, settings), boundary_log_format),
      block_bytes_(AddressMap(settings).block_bytes()),
      data_blocks_(nvm_capacity(settings) / nvm_channels(settings) / block_bytes_) {}

std::optional<BoundaryEvent> BoundaryLogReader::next() {
  if (file_.at_end()) return {};
  BoundaryEvent event;
  event.kind = static_cast<BoundaryEvent::Kind>(
      file_.word_up_to(static_cast<uint64_t>(BoundaryEvent::Kind::barrier)));
  event.time = Time(file_.word_up_to(INT64_MAX));
  event.block = {file_.word_up_to(data_blocks_ - 1)};
  event.write = file_.word();
  if (event.kind == BoundaryEvent::Kind::write) {
    event.value = Block(block_bytes_);
    file_.bytes(event.value.data(), block_bytes_);
  }
  return event;
}

}  // namespace secnvm

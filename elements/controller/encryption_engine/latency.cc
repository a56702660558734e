// A request's latency, and its parts along the critical path.
#include "encryption_engine/encryption_engine.h"

namespace secnvm::engine {

void EncryptionEngine::count_latency(Ticket ticket, const Read& read) {
  const Time arrival = required(read.requester).arrival;
  const Time answer = now();
  tally().add(read_time, answer - arrival);
  LatencySplit split(tally(), observer(), ticket, arrival, answer);
  split.until(read.started, read_part::admission);
  split.until(read.data_came, read_part::data);
  split.until(read.metadata_came, read_part::metadata);
  split.until(required(read.pad_ready), read_part::pad);
  split.until(answer, read_part::mac_check);
}

void EncryptionEngine::count_latency(const CommitAck& ack, const Write& write) {
  const Time arrival = required(write.requester).arrival;
  const Time answer = now();
  tally().add(write_time, answer - arrival);
  LatencySplit split(tally(), observer(), ack.ticket, arrival, answer);
  split.until(write.admitted, write_part::admission);
  split.until(write.prepared, write_part::metadata);
  split.until(write.encrypting, write_part::order);
  split.until(write.encrypted, write_part::crypto);
  split.skip(ack.counted);
  split.until(answer, write_part::queue);
}

}  // namespace secnvm::engine
